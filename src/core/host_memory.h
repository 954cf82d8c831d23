#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace hashlight {

/// The bytes that this process can still take without swapping or passing the limit of its
/// container, as `proc` and `sys` under `root` tell. Nothing if they do not.
std::optional<std::uint64_t> available_memory(const std::filesystem::path& root = "/");

/// What this process holds in main memory; 0 where the system does not tell.
struct HostMemoryUse {
  double mib = 0, peak_mib = 0;
};
HostMemoryUse host_memory_use();

}  // namespace hashlight
