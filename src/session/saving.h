#pragma once

#include "core/file.h"
#include "hashlight/files.h"

namespace hashlight {

/// Saves a snapshot as `file`, or if that is empty under an unused name that starts with `name`.
/// Returns the file.
inline std::filesystem::path save_or_name_snapshot(Testbed& testbed,
                                                   const std::filesystem::path& file,
                                                   const std::string& name, bool with_optimizer) {
  const auto write = [&](const std::filesystem::path& to) {
    testbed.save_snapshot(to, with_optimizer);
  };
  if (file.empty()) return produce_new_file([&] { return unused_snapshot_path(name); }, write);
  write(file);
  return file;
}

}  // namespace hashlight
