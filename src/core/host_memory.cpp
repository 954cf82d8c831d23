#include "core/host_memory.h"

#include <algorithm>
#include <fstream>
#include <string>

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Amount = std::optional<std::uint64_t>;

/// The number after the word `label`, or with no label the one that starts the file.
Amount amount_in(const fs::path& file, std::string_view label = "") {
  std::ifstream in(file);
  for (std::string word; word != label;) {
    if (!(in >> word)) return std::nullopt;
  }
  std::uint64_t amount = 0;
  return in >> amount ? Amount(amount) : std::nullopt;
}

/// The names in one version of Linux's control groups.
struct GroupFiles {
  const char *mount, *limit, *usage, *cache_prefix;
};
constexpr GroupFiles kUnifiedGroups{"sys/fs/cgroup", "memory.max", "memory.current", ""};
constexpr GroupFiles kOlderGroups{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                  "memory.usage_in_bytes", "total_"};

Amount room_in_group(const fs::path& group, const GroupFiles& files) {
  const Amount limit = amount_in(group / files.limit);
  if (!limit) return std::nullopt;
  // Cached files count as used, but make way.
  std::uint64_t cache = 0;
  for (const std::string kind : {"active_file", "inactive_file"}) {
    cache += amount_in(group / "memory.stat", files.cache_prefix + kind).value_or(0);
  }
  const std::uint64_t used = std::max(amount_in(group / files.usage).value_or(0), cache) - cache;
  return *limit - std::min(used, *limit);
}

}  // namespace

Amount available_memory(const fs::path& root) {
  Amount least;
  const auto limit_to = [&](Amount room) {
    if (room) least = std::min(*room, least.value_or(*room));
  };
  if (const Amount kib = amount_in(root / "proc/meminfo", "MemAvailable:")) limit_to(*kib * 1024);

  // A line is "number:controllers:/path". Any group along that path may hold a limit.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const GroupFiles& files = unified ? kUnifiedGroups : kOlderGroups;
    fs::path group = root / files.mount;
    limit_to(room_in_group(group, files));
    for (const fs::path& part : fs::path(line.substr(line.find(":/") + 1)).relative_path()) {
      limit_to(room_in_group(group /= part, files));
    }
  }
  return least;
}

HostMemoryUse host_memory_use() {
  const auto mib = [](std::string_view label) {
    return static_cast<double>(amount_in("/proc/self/status", label).value_or(0)) / 1024;
  };
  return {mib("VmRSS:"), mib("VmHWM:")};
}

}  // namespace hashlight
