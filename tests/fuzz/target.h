// A fuzz target hands arbitrary bytes to one family of parsers. An `Error` of one line is the right
// answer to bad input. Any other exception, and a result that breaks a promise, is a finding.
#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hashlight/scene.h"
#include "support/files.h"

namespace hashlight::fuzz {

class Target {
 public:
  virtual ~Target() = default;

  /// Valid inputs, from the project's own files and writers.
  virtual std::vector<std::string> seeds() const = 0;
  /// Returns whether the input was accepted.
  virtual bool run(std::string_view input) const = 0;

 protected:
  /// Holds every file that the parsers may see.
  testing::ScratchDir dir;
};

std::unique_ptr<Target> cameras_target();
std::unique_ptr<Target> colmap_target();
std::unique_ptr<Target> exports_target();
std::unique_ptr<Target> archives_target();
std::unique_ptr<Target> photos_target();
std::unique_ptr<Target> npy_target();
std::unique_ptr<Target> snapshots_target();
std::unique_ptr<Target> configs_target();
std::unique_ptr<Target> paths_target();
std::unique_ptr<Target> meshes_target();
std::unique_ptr<Target> splats_target();
std::unique_ptr<Target> notes_target();

struct NamedTarget {
  std::string_view name;
  std::unique_ptr<Target> (*make)();
};

inline constexpr NamedTarget kTargets[] = {
    {"exports", exports_target},     {"archives", archives_target}, {"photos", photos_target},
    {"cameras", cameras_target},     {"colmap", colmap_target},     {"npy", npy_target},
    {"snapshots", snapshots_target}, {"configs", configs_target},   {"paths", paths_target},
    {"splats", splats_target},       {"meshes", meshes_target},     {"notes", notes_target}};

/// Between the parts of an input, which stand for separate files.
inline const std::string kNextPart = "\n=next=\n";

/// Absent parts are empty, and further ones are dropped.
std::array<std::string_view, 4> parts_of(std::string_view input);

std::string content_of(const std::filesystem::path& file);

/// Whether a path could lead out of the folder that it is relative to. A target drops an input that
/// has one, so that fuzzing touches no file but its own.
bool may_leave_folder(std::string_view path);
/// The same for any text in a JSON file, however it is escaped or encoded.
bool json_may_leave_folder(const std::filesystem::path& file);

/// Whether `action` ends without an `Error`.
bool accepts(const std::function<void()>& action);

/// Reports a finding unless `holds`.
void require(bool holds, const char* promise);

bool is_finite(const Pose& pose);

/// Loads a scene, with options that vary with the input, and checks that training could use it.
bool accepts_scene(const std::filesystem::path& path, std::string_view input);

}  // namespace hashlight::fuzz
