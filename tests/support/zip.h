#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/checksum.h"
#include "support/packed.h"

namespace hashlight::testing {

struct ZippedFile {
  std::string name, data;
  std::uint32_t mode = 0100644;
  std::optional<std::uint32_t> stated_size;  ///< For a header that lies.
  std::uint16_t flags = 0;
};

/// A zip of files that are stored without compression.
inline std::string zip_of(const std::vector<ZippedFile>& files) {
  const auto size = [](const std::string& text) { return static_cast<std::uint32_t>(text.size()); };
  const std::uint16_t version = 20, none = 0, count = files.size();
  std::string body, index;
  for (const auto& [name, data, mode, stated_size, flags] : files) {
    const std::string facts = packed(version, flags, none, 0U, checksum_of(data), size(data),
                                     stated_size.value_or(size(data)), size(name));
    index.append("PK\1\2").append(packed(version)).append(facts);
    index.append(packed(none, 0U, mode << 16, size(body))).append(name);
    body.append("PK\3\4").append(facts).append(name).append(data);
  }
  return body + index + "PK\5\6" + packed(0U, count, count, size(index), size(body), none);
}

}  // namespace hashlight::testing
