// Making sure, before any work, that results can be written and replace nothing of the user's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "hashlight/testbed.h"

namespace hashlight {

/// A file that is about to be written.
struct Output {
  /// An output may replace an earlier one of its own kind, but no other file that the program
  /// opens.
  enum class Kind : std::uint8_t {
    kOther,
    kPicture,
    kVideo,
    kSnapshot,
    kCameras,
    kCameraPath,
    kReport,
    kSplats
  };

  std::filesystem::path file;
  std::string_view purpose;  ///< A literal for messages, such as "the report".
  Kind kind = Kind::kOther;
};

/// What has been read, and must survive. A snapshot is not among it, since training may go on in
/// place.
struct Sources {
  std::vector<std::shared_ptr<const Scene>> scenes;
  std::vector<std::filesystem::path> files;

  static Sources of(const TestbedSetup& setup);
};

/// Throws `Error` if an output cannot be written, or would replace one of the `sources`, another
/// output, a file of a scene that it lies in, or a file of another kind. Creates their folders.
void check_outputs(std::span<const Output> outputs, const Sources& sources);

}  // namespace hashlight
