// From what a user names to the capture within it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hashlight/capture.h"

namespace hashlight {

struct LocatedCapture {
  std::filesystem::path path;  ///< A folder, a camera file or a video that can be opened as it is.
  /// The user's file or folder that `path` was unpacked from into the cache, if it was.
  std::filesystem::path packed;
  std::vector<std::string> notes;
  std::vector<std::string> passed_over;  ///< Warnings about cameras that are not used.
};

/// Unpacks archives and Stray Scanner's video, and goes down into the only folder that holds a
/// capture. Where there is nothing of the kind, the result is `path` itself.
LocatedCapture locate_capture(const std::filesystem::path& path, const CaptureOptions& options,
                              const OnProgress& progress);

}  // namespace hashlight
