// The transforms files of instant-ngp, the Blender set and nerfstudio.
#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <utility>

#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "scene/import/importers.h"
#include "scene/import/json_value.h"
#include "scene/import/ply.h"
#include "scene/import/transforms_camera.h"
#include "scene/photo_finder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// Keys, at the root or in a frame, that change the result in other tools and not here.
constexpr std::array kIgnoredKeys{"driver_parameters", "n_extra_learnable_dims", "envmap"};

/// Empty if the key holds no text.
std::string find_path(const Json& object, const char* key) {
  const bool named = object.contains(key) && object[key].is_string();
  return named ? tidy_path(object[key].get<std::string>()) : "";
}

struct ListedFrame {
  std::string image;
  const Json* keys;
};

/// In natural order. A frame without a path, which can still be rendered, is named by its number.
std::vector<ListedFrame> list_frames(const Json& root, const char* key) {
  if (!root.contains(key) || !root[key].is_array() || root[key].empty()) {
    fail("it lists no \"frames\"; name a camera file such as transforms.json");
  }
  std::vector<ListedFrame> frames;
  for (const Json& frame : root[key]) {
    const std::string image = find_path(frame, "file_path");
    frames.push_back({image.empty() ? fmt::format("unnamed_{}", frames.size()) : image, &frame});
  }
  std::ranges::stable_sort(frames, natural_less, &ListedFrame::image);
  return frames;
}

/// Throws if the frame is not above `threshold` times the mean sharpness of its neighbourhood.
void check_sharpness(const std::vector<ListedFrame>& frames, std::size_t index, double threshold) {
  constexpr std::size_t kReach = 3;
  if (threshold <= 0) return;
  const auto sharpness = [](const ListedFrame& frame) {
    return has_set(*frame.keys, "sharpness") ? find_number(*frame.keys, "sharpness") : std::nullopt;
  };
  std::vector<double> around;
  for (std::size_t i = std::max(index, kReach) - kReach;
       i < std::min(index + kReach + 1, frames.size()); ++i) {
    if (const auto value = sharpness(frames[i]); value && i != index) around.push_back(*value);
  }
  if (around.empty() || !frames[index].keys->contains("sharpness")) return;
  const double own = sharpness(frames[index]).value_or(0);
  const double mean =
      std::accumulate(around.begin(), around.end(), own) / static_cast<double>(around.size() + 1);
  if (own <= threshold * mean) {
    fail("blurrier than its neighbours; lower \"sharpness_discard_threshold\" to keep it");
  }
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

/// Two corners. If they are the wrong way round, the size is negative.
CropBox read_box(const Json& root, const char* key) {
  const std::vector<double> v = to_numbers(root[key], key);
  if (v.size() != 6) fail("\"{}\" is not a box; write its lowest corner, then its highest", key);
  const Vec3d low{v[0], v[1], v[2]};
  const Vec3d high{v[3], v[4], v[5]};
  return {(low + high) / 2, high - low};
}

StatedFraming read_framing(const Json& root) {
  StatedFraming stated{find_number(root, "scale"), find_vector(root, "offset"),
                       find_number(root, "aabb_scale"), find_vector(root, "up")};
  stated.subject_distance = find_number(root, "subject_distance");
  if (stated.subject_distance.value_or(0) < 0 || stated.subject_distance.value_or(0) > 1e15) {
    fail("\"subject_distance\" is out of range; correct or remove it");
  }
  if (is_from_mitsuba(root)) {
    stated.keeps_axes = true;
    stated.scale = stated.scale.value_or(0.66);
    stated.offset = stated.offset.value_or(Vec3d{0.165, 0.165, 0.165});
  }
  if (root.contains("aabb")) {
    const CropBox box = read_box(root, "aabb");
    stated.scale = 1 / std::max({box.size.x, box.size.y, box.size.z});
    stated.offset = kModelCenter - box.center * *stated.scale;
  }
  if (stated.scale && !is_usable_scale(*stated.scale)) {
    fail("a scale of {} is out of range; correct or remove \"scale\" and \"aabb\"", *stated.scale);
  }
  return stated;
}

/// `render_aabb` is in instant-ngp's own frame, whichever frame the model gets here.
std::optional<CropBox> read_crop(const Json& root, const Framing& framing) {
  if (!has_set(root, "render_aabb")) return std::nullopt;
  const CropBox box = read_box(root, "render_aabb");
  if (std::min({box.size.x, box.size.y, box.size.z}) <= 0) return std::nullopt;
  return CropBox{framing.to_dataset(box.center),
                 transpose(framing.rotation) * box.size / framing.scale};
}

void note_ignored_keys(const Json& root, const fs::path& file, SceneDescription& scene) {
  const auto is_used = [&](const char* key) {
    const auto uses_key = [&](const Json& object) { return has_set(object, key); };
    return uses_key(root) || std::ranges::any_of(root["frames"], uses_key);
  };
  const std::string name = file.filename().string();
  for (const char* key : kIgnoredKeys) {
    if (!is_used(key)) continue;
    scene.notes.push_back(fmt::format("{}: \"{}\" is not supported and has no effect", name, key));
  }
  if (is_used("rolling_shutter") != is_used("transform_matrix_end")) {
    scene.notes.push_back(fmt::format(
        "{}: \"rolling_shutter\" and \"transform_matrix_end\" have no effect without each other",
        name));
  }
}

void read_frames(const Json& root, const char* key, Split split, double model_scale,
                 SceneDescription& scene) {
  std::vector<ListedFrame> frames = list_frames(root, key);
  const double limit = find_number(root, "n_frames").value_or(0);
  if (limit >= 1 && limit < static_cast<double>(frames.size())) {
    scene.notes.push_back(
        fmt::format("\"n_frames\" keeps the first {:.0f} of {} frames", limit, frames.size()));
    frames.resize(static_cast<std::size_t>(limit));
  }
  const SplitLists lists(root, split);
  const double blur_threshold = find_number(root, "sharpness_discard_threshold").value_or(0);
  const Retouching retouching{has_set(root, "white_transparent"),
                              has_set(root, "black_transparent"), has_set(root, "fix_premult"),
                              static_cast<float>(find_number(root, "sharpen").value_or(0))};
  const std::optional<double> depth_unit = find_number(root, "integer_depth_scale");
  const bool wants_depth = depth_unit.value_or(1) > 0 && (!root.contains("enable_depth_loading") ||
                                                          is_set(root["enable_depth_loading"]));

  for (std::size_t index = 0; index < frames.size(); ++index) {
    const Json& keys = *frames[index].keys;
    scene.add(frames[index].image, [&] {
      check_sharpness(frames, index, blur_threshold);
      FrameDescription frame = read_transforms_camera(keys, root, model_scale);
      frame.split = lists.split_of(frames[index].image);
      frame.retouching = retouching;
      frame.mask = find_path(keys, "mask_path");
      if (wants_depth) {
        frame.depth =
            find_path(keys, keys.contains("depth_path") ? "depth_path" : "depth_file_path");
        frame.depth_unit = depth_unit;
      }
      return frame;
    });
  }
}

/// How often a sample of the points is within 30° of a camera's axis.
int count_points_ahead(const SceneDescription& scene, std::span<const Vec3d> points) {
  int count = 0;
  const auto frames = spread_sample(std::span(scene.frames), 64);
  for (const Vec3d* point : spread_sample(points, 1024)) {
    for (const FrameDescription* frame : frames) {
      count += normalize(seen_from(frame->pose, *point)).z < -0.866F ? 1 : 0;
    }
  }
  return count;
}

/// Those that `save_cameras` writes into the file itself.
std::vector<Vec3d> listed_points(const Json& list) {
  const std::vector<double> v = to_numbers(list, "sparse_points");
  if (v.size() % 3 != 0) fail("\"sparse_points\" is incomplete; write three numbers a point");
  std::vector<Vec3d> points;
  for (std::size_t i = 0; i < v.size(); i += 3) points.push_back({v[i], v[i + 1], v[i + 2]});
  return points;
}

/// The poses have had `applied_transform` applied. So have the points that nerfstudio writes, but
/// not those that people export from COLMAP themselves; only the cameras can tell which these are.
void read_points(const Json& root, SceneDescription& scene) {
  if (root.contains("sparse_points")) {
    scene.add_points([&] { return listed_points(root["sparse_points"]); });
  }
  const std::string file = find_path(root, "ply_file_path");
  if (file.empty()) return;
  scene.sources.push_back(scene.folder / PhotoFinder(scene.folder).find(file).value_or(file));
  scene.add_points([&] { return read_ply_points(scene.sources.back()); });
  if (!has_set(root, "applied_transform")) return;
  const std::vector<double> m = to_numbers(root["applied_transform"], "applied_transform");
  if (m.size() < 12) fail("\"applied_transform\" is incomplete; write 3 rows of 4 numbers");
  const auto column = [&](int i) { return Vec3d{m[i], m[4 + i], m[8 + i]}; };
  std::vector<Vec3d> moved = scene.points;
  for (Vec3d& point : moved) point = Mat3d{column(0), column(1), column(2)} * point + column(3);
  if (count_points_ahead(scene, moved) > 1.25 * count_points_ahead(scene, scene.points)) {
    scene.points = std::move(moved);
    scene.notes.push_back(
        fmt::format("{} fits the cameras only after \"applied_transform\", so it was moved", file));
  }
}

/// Only the training file has a say in the scene as a whole.
void read_camera_file(const InputPath& input, Split split, SceneDescription& scene) {
  const fs::path& file = input.path();
  const Json root = input.read("frames");
  check_frame_count(file, input.outline().length("test_frames"));
  scene.sources.push_back(file);
  try {
    if (split == Split::kTrain) scene.framing = read_framing(root);
    const Framing stated = scene.framing.as_instant_ngp();
    read_frames(root, "frames", split, stated.scale, scene);
    if (input.outline().length("test_frames") > 0) {
      read_frames(root, "test_frames", Split::kTest, stated.scale, scene);
    }
    if (split == Split::kTrain) {
      scene.crop = read_crop(root, stated);
      read_points(root, scene);
      scene.keeps_orientation = find_path(root, "orientation_override") == "none";
    }
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
  note_ignored_keys(root, file, scene);
}

/// ScanNet++ lists bare names, and keeps the files in folders beside that of the camera file.
void locate_scannetpp_files(const fs::path& file, SceneDescription& scene) {
  const bool undistorted = file.stem() == "transforms_undistorted";
  const std::string photos = undistorted ? "resized_undistorted_images/" : "resized_images/";
  const std::string masks = undistorted ? "resized_undistorted_masks/" : "resized_anon_masks/";
  const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
  if (folder.filename() != "nerfstudio" || !is_folder(folder.parent_path() / photos)) return;
  scene.folder = folder.parent_path();
  for (FrameDescription& frame : scene.frames) {
    frame.image.insert(0, photos);
    if (!frame.mask.empty()) frame.mask.insert(0, masks);
  }
}

}  // namespace

std::optional<InputPath> find_transforms_json(const InputPath& opened) {
  if (opened.has_keys({"frames"})) return opened;
  for (const char* name : {"transforms_train.json", "transforms.json",
                           "dslr/nerfstudio/transforms.json", "nerfstudio/transforms.json"}) {
    if (is_file(opened.path() / name)) return InputPath(opened.path() / name);
  }
  return std::nullopt;
}

std::optional<InputPath> find_renamed_transforms(const InputPath& opened) {
  if (!is_folder(opened.path()) || find_transforms_json(opened)) return std::nullopt;
  std::vector<InputPath> files;
  for (const std::string& name : names_in(opened.path())) {
    if (!name.ends_with(".json") || name == "transforms_val.json" ||
        name == "transforms_test.json") {
      continue;
    }
    if (InputPath file(opened.path() / name); file.has_keys({"frames"}))
      files.push_back(std::move(file));
  }
  return files.size() == 1 ? std::optional(files[0]) : std::nullopt;
}

SceneDescription import_transforms_json(const fs::path& opened, const InputPath& found) {
  const fs::path& file = found.path();
  SceneDescription scene{.folder = file.parent_path()};
  read_camera_file(found, Split::kTrain, scene);
  locate_scannetpp_files(file, scene);
  if (opened == file) return scene;
  if (file.filename() == "transforms_train.json" && is_file(opened / "transforms.json")) {
    scene.notes.emplace_back("training on transforms_train.json; transforms.json is not read");
  }
  for (const auto& [name, split] : {std::pair{"transforms_val.json", Split::kVal},
                                    std::pair{"transforms_test.json", Split::kTest}}) {
    if (is_file(opened / name)) read_camera_file(InputPath(opened / name), split, scene);
  }
  return scene;
}

}  // namespace hashlight
