#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace hashlight {

/// zlib's CRC-32.
std::uint32_t crc32_of(std::span<const std::byte> bytes);

/// The same for the elements of an array, a vector or a string.
template <typename Values>
std::uint32_t checksum_of(const Values& values) {
  return crc32_of(std::as_bytes(std::span(values)));
}

}  // namespace hashlight
