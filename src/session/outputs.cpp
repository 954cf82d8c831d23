#include "session/outputs.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/json.h"
#include "core/names.h"
#include "hashlight/files.h"
#include "hashlight/splat_model.h"
#include "scene/memory_plan.h"
#include "scene/scene_files.h"
#include "session/camera_formats.h"
#include "session/open_model.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Masks and depth maps lie this many folders below their camera file at most, as in masks/left/.
constexpr int kDeepestSceneFolder = 2;

/// The same for every name of one file, whether it exists or not.
std::string identity_of(const fs::path& file) {
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(fs::absolute(file), error);
  return (error ? fs::absolute(file) : resolved).string();
}

/// Nothing for a file that the program cannot open.
std::optional<FileKind> kind_if_known(const fs::path& file) {
  try {
    if (holds_mesh(file)) return std::nullopt;  // Exports replace earlier ones.
    return file_kind(file);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// Whether a file that the program cannot open may be an input all the same: damaged JSON, or
/// binary data, such as a video that is cut short or that there is no ffprobe to recognise. Plain
/// text, such as a log or an earlier report, is not.
bool may_be_input(const fs::path& file) {
  constexpr std::size_t kSampleBytes = 4096;
  const JsonOutline json = outline_json(file);
  if (json.is_object) return !json.problem.empty();
  return std::ranges::count(read_file(file, kSampleBytes), 0) > 0;
}

/// Whether the output's extension states its format. A file of that name is then of the same kind,
/// even if it is damaged.
bool is_named_for_its_format(const Output& output) {
  const std::string extension = extension_of(output.file);
  switch (output.kind) {
    case Output::Kind::kReport:
    case Output::Kind::kCameras:
    case Output::Kind::kCameraPath:
      return false;
    case Output::Kind::kSnapshot:
      return extension == ".hlight" || extension == ".ingp" || extension == ".msgpack";
    default:
      return true;
  }
}

/// Whether `save_cameras` wrote the file. Version 0.1.0 left no mark, but always began alike.
bool holds_saved_cameras(const fs::path& file) {
  constexpr std::string_view kUnmarkedStart = "{\n \"frames\": [\n  {\n   \"c";
  for (const std::string_view start : {kUnmarkedStart, kWrittenByHashlight}) {
    if (std::ranges::equal(read_file(file, start.size()), start)) return true;
  }
  try {
    const nlohmann::json json = read_json(file);
    return json.contains("generator") && json["generator"] == "Hashlight";
  } catch (const Error&) {
    return false;
  }
}

bool is_earlier_output(const Output& output, FileKind existing) {
  switch (output.kind) {
    case Output::Kind::kSnapshot:
      return existing == FileKind::kSnapshot &&
             (extension_of(output.file) == ".hlight" || !holds_splats(output.file));
    case Output::Kind::kSplats:
      return holds_splats(output.file);
    case Output::Kind::kCameraPath:
      return existing == FileKind::kCameraPath;
    case Output::Kind::kCameras:
      return existing == FileKind::kScene && holds_saved_cameras(output.file);
    case Output::Kind::kVideo:
      return existing == FileKind::kScene && !describes_cameras(output.file);
    default:
      return false;
  }
}

/// Judges the outputs that exist already. It looks at each scene and each folder once.
class ReplacementCheck {
 public:
  explicit ReplacementCheck(const Sources& sources) {
    add(sources.files, read_);
    for (const auto& scene : sources.scenes) {
      // Footage has no description to list its photos.
      const fs::path folder =
          scene->photo_folder.empty() ? folder_of(scene->source) : scene->photo_folder;
      read_.insert(identity_of(scene->source));
      for (const Frame& frame : scene->frames) read_.insert(identity_of(folder / frame.image));
      for (const auto& frame : scene->skipped) read_.insert(identity_of(folder / frame.image));
      add(files_of_scene(scene->source), read_);
    }
  }

  void check(const Output& output) {
    const auto refuse = [&](std::string_view what) {
      fail("{}: is {} and would be replaced; choose another name for {}", output.file.string(),
           what, output.purpose);
    };
    const std::string identity = identity_of(output.file);
    if (read_.contains(identity)) refuse("part of the scene or its settings");
    if (output.kind != Output::Kind::kPicture) {
      if (probe_photo(output.file).width > 0) refuse("a picture");
      if (const auto kind = kind_if_known(output.file)) {
        if (is_earlier_output(output, *kind)) return;
        refuse("an input file");
      }
      if (!is_named_for_its_format(output) && may_be_input(output.file)) {
        refuse("a damaged file, or one of another kind,");
      }
    }
    // The JSON files of a scene have been told by their content.
    if (extension_of(output.file) != ".json" && is_in_nearby_scene(identity)) {
      refuse("part of a scene");
    }
  }

 private:
  static void add(const std::vector<fs::path>& files, std::set<std::string>& identities) {
    for (const fs::path& file : files) identities.insert(identity_of(file));
  }

  /// This finds the photos that the run did not load, such as those of another split.
  bool is_in_nearby_scene(const std::string& identity) {
    fs::path folder = identity;
    for (int depth = 0; depth <= kDeepestSceneFolder; ++depth) {
      folder = folder.parent_path();
      if (searched_.insert(folder.string()).second) add(files_of_scene(folder), nearby_);
    }
    return nearby_.contains(identity);
  }

  std::set<std::string> read_, nearby_, searched_;
};

}  // namespace

Sources Sources::of(const TestbedSetup& setup) {
  Sources sources;
  if (setup.scene) sources.scenes.push_back(setup.scene);
  if (holds_mesh(setup.snapshot)) sources.files.push_back(setup.snapshot);
  if (is_file(setup.network)) sources.files.emplace_back(setup.network);
  return sources;
}

void check_outputs(std::span<const Output> outputs, const Sources& sources) {
  std::map<std::string, std::string_view> purposes;
  std::optional<ReplacementCheck> replacements;
  std::vector<fs::path> files;
  for (const Output& output : outputs) {
    files.push_back(output.file);
    std::error_code missing;
    const fs::file_status status = fs::status(output.file, missing);
    if (fs::is_other(status)) continue;  // A device, such as /dev/null, takes any number of them.
    const auto [first, is_new] = purposes.emplace(identity_of(output.file), output.purpose);
    if (!is_new) {
      fail("{}: would be written twice, for {} and for {}; give each its own name",
           output.file.string(), first->second, output.purpose);
    }
    if (!fs::is_regular_file(status)) continue;
    if (!replacements) replacements.emplace(sources);
    replacements->check(output);
  }
  check_all_writable(files);
}

}  // namespace hashlight
