// Small scenes on disk. Tests marked "Awkward input" each stand for a failure that users of such
// programs have reported.
#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "hashlight/scene.h"
#include "scene/inspect.h"
#include "support/encode.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/packed.h"

namespace hashlight::testing {

using Names = std::vector<std::string>;

inline constexpr std::string_view kFocal = R"("fl_x": 10)";
inline constexpr std::string_view kPose = "[[1,0,0,1],[0,1,0,2],[0,0,1,3],[0,0,0,1]]";

/// A frame's JSON. `keys` ends in a comma.
inline std::string entry(std::string_view path, std::string_view keys = "",
                         std::string_view pose = kPose) {
  return fmt::format(R"({{{} "file_path": "{}", "transform_matrix": {}}})", keys, path, pose);
}

inline std::string camera_file(std::string_view root, const std::vector<std::string>& entries) {
  std::string list;
  for (const std::string& item : entries) list += (list.empty() ? "" : ",") + item;
  return fmt::format(R"({{{}, "frames": [{}]}})", root, list);
}

inline Names names(const Scene& scene, Split split = Split::kTrain) {
  Names result;
  for (const Frame& frame : scene.frames) {
    if (frame.split == split) result.push_back(frame.image);
  }
  return result;
}

/// Size, focal lengths and principal point.
inline std::string summary(const Frame& frame) {
  const Intrinsics& k = frame.camera.intrinsics;
  return fmt::format("{}x{} f {:.4g} {:.4g} c {:.4g} {:.4g}", k.width, k.height, k.fx, k.fy, k.cx,
                     k.cy);
}

inline bool has_note(const Scene& scene, std::string_view text) {
  return std::ranges::any_of(scene.notes,
                             [&](const auto& note) { return note.find(text) != note.npos; });
}

inline bool was_skipped(const Scene& scene, std::string_view image, std::string_view reason) {
  return std::ranges::any_of(scene.skipped, [&](const SkippedFrame& frame) {
    return frame.image == image && frame.reason.find(reason) != std::string::npos;
  });
}

/// `shape` is as in Python, and `type` as in NumPy.
inline std::string npy_file(std::string_view shape, const std::string& data,
                            std::string_view type = "<f8", bool by_columns = false) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n",
                                         type, by_columns ? "True" : "False", shape);
  return "\x93NUMPY" + packed(std::uint16_t{1}, static_cast<std::uint16_t>(header.size())) +
         header + data;
}

inline double pose_difference(const Pose& a, const Pose& b) {
  return length(a.position - b.position) + length(a.rotation.x - b.rotation.x) +
         length(a.rotation.y - b.rotation.y) + length(a.rotation.z - b.rotation.z);
}

/// A folder that holds a.png, of 8×6 pixels.
class SceneTest : public ::testing::Test {
 protected:
  SceneTest() { add_photos({"a.png"}); }

  void add_photos(const Names& paths) {
    for (const std::string& path : paths) dir.write(path, plain_png(8, 6));
  }

  Scene load(std::string_view root, const std::vector<std::string>& entries = {entry("a.png")}) {
    dir.write("transforms.json", camera_file(root, entries));
    return open();
  }

  std::string intrinsics(std::string_view root, std::string_view frame_keys = "") {
    return summary(load(root, {entry("a.png", frame_keys)}).frames.at(0));
  }

  ::testing::AssertionResult refuses(std::string_view root, std::string_view message) {
    return fails_with(message, [&] { load(fmt::format("{}, {}", kFocal, root)); });
  }

  Scene open(const std::filesystem::path& part = "") { return load_scene(dir / part, options); }

  ScratchDir dir;
  SceneOptions options;
};

}  // namespace hashlight::testing
