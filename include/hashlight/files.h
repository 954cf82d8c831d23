// The files that a user hands to the program, and the name that a model is saved under.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "hashlight/testbed.h"

namespace hashlight {

enum class FileKind : std::uint8_t { kScene, kSnapshot, kNetworkConfig, kCameraPath };

/// Tells what a file or folder holds from its content; a video is a scene, and a file of splats is
/// a snapshot. Throws `Error` for anything else.
FileKind file_kind(const std::filesystem::path& path);

/// What is to be opened together: at most one file of each kind.
struct Inputs {
  std::filesystem::path scene;
  std::filesystem::path snapshot;
  std::string network;  ///< A config file or a preset's name.
  std::filesystem::path camera_path;

  /// Files `path` under its kind. Throws `Error` if that place is taken.
  void add(const std::filesystem::path& path);
};

/// What the loader skipped or assumed, as whole lines for the user.
std::string loader_notes(const Scene& scene);

/// A short name for a model, such as "lego": that of its snapshot, or else of its scene.
std::string model_name(const TestbedSetup& setup);

/// `NAME.EXTENSION`, or if that exists the first of `NAME-2.EXTENSION`... that does not.
std::filesystem::path unused_path(const std::string& name, const std::string& extension);
inline std::filesystem::path unused_snapshot_path(const std::string& name) {
  return unused_path(name, ".hlight");
}

/// Throws now if a snapshot could not be saved as `file` later. `Testbed::save_snapshot` writes
/// instant-ngp's format if the name ends in .ingp or .msgpack, and else ours.
void check_snapshot_writable(const std::filesystem::path& file);

/// Throws, with the reason, if the model has no form in the format that `file` asks for.
void check_snapshot_format(const std::filesystem::path& file, const Testbed& testbed);

}  // namespace hashlight
