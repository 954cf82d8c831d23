#include <algorithm>
#include <array>
#include <map>
#include <numbers>
#include <utility>

#include "core/fail.h"
#include "core/json.h"
#include "scene/folders.h"
#include "scene/import/importers.h"
#include "scene/import/json_value.h"
#include "scene/names.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Keys, at the root or in a frame, that change the result in other tools and not here.
constexpr std::array kIgnoredKeys{"mask_path",
                                  "depth_path",
                                  "depth_file_path",
                                  "rolling_shutter",
                                  "transform_matrix_end",
                                  "driver_parameters",
                                  "render_aabb",
                                  "n_frames",
                                  "sharpen",
                                  "sharpness_discard_threshold",
                                  "white_transparent",
                                  "black_transparent",
                                  "fix_premult",
                                  "n_extra_learnable_dims",
                                  "envmap"};

/// The values of `camera_model` that are OpenCV's lens or a special case of it.
constexpr std::array<std::string_view, 7> kPerspectiveModels{
    "opencv", "full_opencv", "radial", "simple_radial", "pinhole", "simple_pinhole", "perspective"};

/// A frame's keys over those of the root.
struct CameraKeys {
  const Json& frame;
  const Json& root;

  const Json& owner(const char* key) const { return frame.contains(key) ? frame : root; }
  std::optional<double> number(const char* key) const { return find_number(owner(key), key); }
};

[[noreturn]] void refuse_lens(std::string_view name) {
  fail(
      "the lens model {} is not supported, only pinhole and OpenCV with k1, k2, k3, p1 and p2; "
      "undistort the photos first",
      name);
}

void check_lens_model(const CameraKeys& keys) {
  if (const Json& owner = keys.owner("camera_model"); has_set(owner, "camera_model")) {
    const Json& model = owner["camera_model"];
    const std::string name = model.is_string() ? lower_case(model.get<std::string>()) : "";
    if (std::ranges::count(kPerspectiveModels, name) == 0) refuse_lens(excerpt(model));
  }
  for (const char* key : {"is_fisheye", "latlong", "equirectangular", "orthographic"}) {
    if (has_set(keys.owner(key), key)) refuse_lens(fmt::format("\"{}\"", key));
  }
  if (keys.owner("ftheta_p0").contains("ftheta_p0")) refuse_lens("\"ftheta\"");
  for (const char* key : {"k4", "k5", "k6"}) {
    if (keys.number(key).value_or(0) != 0) refuse_lens(fmt::format("with \"{}\"", key));
  }
}

Lens read_lens(const CameraKeys& keys) {
  check_lens_model(keys);
  std::vector<double> values;  // In the order of nerfstudio's list.
  if (const Json& owner = keys.owner("distortion_params"); has_set(owner, "distortion_params")) {
    values = to_numbers(owner["distortion_params"], "distortion_params");
    if (values.size() != 6) fail("\"distortion_params\" is incomplete; list k1 k2 k3 k4 p1 p2");
    if (values[3] != 0) refuse_lens("with \"k4\"");
  } else {
    for (const char* key : {"k1", "k2", "k3", "k4", "p1", "p2"}) {
      values.push_back(keys.number(key).value_or(0));
    }
  }
  if (std::ranges::all_of(values, [](double value) { return value == 0; })) return {};
  const auto at = [&](int index) { return static_cast<float>(values[index]); };
  return {LensModel::kOpenCv, at(0), at(1), at(2), at(4), at(5)};
}

/// The focal length along `axis`, 'x' or 'y', with instant-ngp's order of precedence.
std::optional<StatedFocal> read_focal(const Json& object, char axis) {
  if (const auto degrees = find_number(object, fmt::format("{}_fov", axis).c_str())) {
    return StatedFocal{*degrees * std::numbers::pi / 180, StatedFocal::kFieldOfView};
  }
  if (const auto pixels = find_number(object, fmt::format("fl_{}", axis).c_str())) {
    return StatedFocal{*pixels, StatedFocal::kPixels};
  }
  if (const auto radians = find_number(object, fmt::format("camera_angle_{}", axis).c_str())) {
    return StatedFocal{*radians, StatedFocal::kFieldOfView};
  }
  return std::nullopt;
}

StatedIntrinsics read_intrinsics(const CameraKeys& keys) {
  StatedIntrinsics stated{keys.number("w"),
                          keys.number("h"),
                          read_focal(keys.frame, 'x'),
                          read_focal(keys.frame, 'y'),
                          keys.number("cx"),
                          keys.number("cy"),
                          read_lens(keys)};
  const auto root_x = read_focal(keys.root, 'x');
  const auto root_y = read_focal(keys.root, 'y');
  // A frame that overrides one axis has zoomed, so the root's other axis no longer holds.
  if (!(stated.focal_x && root_x) && !(stated.focal_y && root_y)) {
    if (root_x) stated.focal_x = root_x;
    if (root_y) stated.focal_y = root_y;
  }
  if (!stated.focal_x && !stated.focal_y) {
    fail("no focal length; add \"fl_x\" in pixels or \"camera_angle_x\" in radians");
  }
  return stated;
}

Pose read_pose(const Json& frame) {
  const char* key =
      frame.contains("transform_matrix_start") ? "transform_matrix_start" : "transform_matrix";
  if (!frame.contains(key)) fail("no pose; add \"{}\"", key);
  const std::vector<double> m = to_numbers(frame[key], key);
  if ((m.size() != 12 && m.size() != 16) || frame[key][0].size() == 3) {
    fail("\"{}\" has the wrong shape; write 3 or 4 rows of 4 numbers", key);
  }
  const auto column = [&](int i) { return Vec3d{m[i], m[4 + i], m[8 + i]}; };
  if (m.size() == 16 && column(3) == Vec3d{} && Vec3d{m[12], m[13], m[14]} != Vec3d{}) {
    fail("\"{}\" has its position in the last row; transpose it", key);
  }
  return pose_from_axes({column(0), column(1), column(2)}, column(3));
}

/// A frame without a path, which can still be rendered, is named by its number.
std::string read_image_name(const Json& frame, std::size_t index) {
  const bool named = frame.contains("file_path") && frame["file_path"].is_string();
  const std::string name = named ? tidy_path(frame["file_path"].get<std::string>()) : "";
  return name.empty() ? fmt::format("unnamed_{}", index) : name;
}

/// nerfstudio's lists of the photos in each split.
class SplitLists {
 public:
  SplitLists(const Json& root, Split unlisted) : unlisted_(unlisted) {
    // A photo in several lists keeps the first, so nothing is both trained on and scored.
    read(root, "train_filenames", Split::kTrain);
    if (!splits_.empty()) unlisted_.reset();
    read(root, "test_filenames", Split::kTest);
    read(root, "val_filenames", Split::kVal);
  }

  Split split_of(const std::string& image) const {
    if (const auto found = splits_.find(image); found != splits_.end()) return found->second;
    if (!unlisted_) fail("in none of the split lists; add it to \"train_filenames\" to use it");
    return *unlisted_;
  }

 private:
  void read(const Json& root, const char* key, Split split) {
    if (!has_set(root, key)) return;
    for (const Json& name : root[key]) {
      if (!name.is_string()) fail("\"{}\" holds {}; list paths in quotes", key, excerpt(name));
      splits_.emplace(tidy_path(name.get<std::string>()), split);
    }
  }

  std::map<std::string, Split> splits_;
  std::optional<Split> unlisted_;
};

/// Three numbers, or one for all axes.
std::optional<Vec3d> find_vector(const Json& root, const char* key) {
  if (!root.contains(key)) return std::nullopt;
  const std::vector<double> v = to_numbers(root[key], key);
  if (v.size() == 1) return Vec3d{v[0], v[0], v[0]};
  if (v.size() != 3) fail("\"{}\" holds {}; write three numbers", key, excerpt(root[key]));
  return Vec3d{v[0], v[1], v[2]};
}

StatedFraming read_framing(const Json& root) {
  StatedFraming stated{find_number(root, "scale"), find_vector(root, "offset"),
                       find_number(root, "aabb_scale"), find_vector(root, "up")};
  if (root.contains("aabb")) {
    const std::vector<double> box = to_numbers(root["aabb"], "aabb");
    const Vec3d low = box.size() == 6 ? Vec3d{box[0], box[1], box[2]} : Vec3d{};
    const Vec3d size = box.size() == 6 ? Vec3d{box[3], box[4], box[5]} - low : Vec3d{};
    const double side = std::max({size.x, size.y, size.z});
    if (!(side > 0)) fail("\"aabb\" is not a box; write its lowest corner, then its highest");
    stated.scale = 1 / side;
    stated.offset = kModelCenter - (low + size / 2) / side;
  }
  if (stated.scale && !(*stated.scale > 1e-15 && *stated.scale < 1e15)) {
    fail("a scale of {} is out of range; correct or remove \"scale\" and \"aabb\"", *stated.scale);
  }
  return stated;
}

void note_ignored_keys(const Json& root, const fs::path& file, SceneDescription& scene) {
  for (const char* key : kIgnoredKeys) {
    const auto uses_key = [&](const Json& object) { return has_set(object, key); };
    if (uses_key(root) || std::ranges::any_of(root["frames"], uses_key)) {
      scene.notes.push_back(fmt::format("{}: \"{}\" is not supported and has no effect",
                                        file.filename().string(), key));
    }
  }
}

void read_frames(const Json& root, Split split, SceneDescription& scene) {
  if (!root.contains("frames") || !root["frames"].is_array() || root["frames"].empty()) {
    fail("it lists no \"frames\"; name a camera file such as transforms.json");
  }
  if (has_set(root, "from_mitsuba") || root.contains("normal_mts_args")) {
    fail("Mitsuba's camera axes (\"from_mitsuba\") are not supported; convert the poses");
  }
  const SplitLists lists(root, split);
  for (std::size_t index = 0; index < root["frames"].size(); ++index) {
    const Json& frame = root["frames"][index];
    const std::string image = read_image_name(frame, index);
    try {
      scene.frames.push_back(
          {image, lists.split_of(image), read_intrinsics({frame, root}), read_pose(frame)});
    } catch (const Error& error) {
      scene.skipped.push_back({image, error.what()});
    }
  }
}

void read_camera_file(const fs::path& file, Split split, SceneDescription& scene) {
  const Json root = read_json(file);
  try {
    read_frames(root, split, scene);
    if (split == Split::kTrain) scene.framing = read_framing(root);
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
  note_ignored_keys(root, file, scene);
}

}  // namespace

std::optional<fs::path> find_transforms_json(const fs::path& path) {
  if (!is_folder(path)) return json_with_keys(path, {"frames"});
  for (const char* name : {"transforms_train.json", "transforms.json"}) {
    if (is_file(path / name)) return path / name;
  }
  return std::nullopt;
}

SceneDescription import_transforms_json(const fs::path& opened, const fs::path& file) {
  SceneDescription scene{.folder = file.parent_path()};
  read_camera_file(file, Split::kTrain, scene);
  if (opened == file) return scene;
  if (file.filename() == "transforms_train.json" && is_file(opened / "transforms.json")) {
    scene.notes.emplace_back("training on transforms_train.json; transforms.json is not read");
  }
  for (const auto& [name, split] : {std::pair{"transforms_val.json", Split::kVal},
                                    std::pair{"transforms_test.json", Split::kTest}}) {
    if (is_file(opened / name)) read_camera_file(opened / name, split, scene);
  }
  return scene;
}

}  // namespace hashlight
