#pragma once

#include <filesystem>
#include <string_view>

#include "core/fail.h"
#include "hashlight/progress.h"

namespace hashlight {

/// Runs `work`, and puts the user's path in front of its errors. What `progress` throws, to cancel,
/// passes unchanged.
template <typename Work>
void naming_errors(const std::filesystem::path& path, const OnProgress& progress, Work work) {
  bool in_progress = false;
  try {
    work([&](std::string_view stage, double share) {
      in_progress = true;
      if (progress) progress(stage, share);
      in_progress = false;
    });
  } catch (const std::filesystem::filesystem_error& error) {
    fail("{}: cannot work on {} ({}); make room, or set XDG_CACHE_HOME", path.string(),
         error.path1().string(), error.code().message());
  } catch (const Error& error) {
    if (in_progress) throw;
    fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace hashlight
