#include "core/checksum.h"

#include <zlib.h>

namespace hashlight {

std::uint32_t crc32_of(std::span<const std::byte> bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace hashlight
