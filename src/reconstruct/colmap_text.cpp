#include "reconstruct/colmap_text.h"

#include <algorithm>
#include <map>
#include <sstream>

#include "camera/lens_names.h"
#include "core/fail.h"
#include "core/file.h"
#include "math/matrix.h"
#include "math/rotation.h"
#include "scene/import/colmap_lenses.h"

namespace hashlight {
namespace {

/// Nothing if the model lacks a parameter that is not 0.
std::optional<std::string> parameters_as(const ColmapLens& model, const Intrinsics& in) {
  std::map<std::string, float, std::less<>> left{
      {"f", in.fx}, {"fy", in.fy}, {"cx", in.cx}, {"cy", in.cy}};
  if (in.lens.model == LensModel::kPanorama) left = {{"w", in.width}, {"h", in.height}};
  for (const auto& [name, member] : coefficients_of(in.lens.model)) {
    if (in.lens.*member != 0) left.emplace(name, in.lens.*member);
  }
  std::string text;
  std::istringstream names{std::string(model.parameters)};
  for (std::string name; names >> name; left.erase(name)) text += fmt::format(" {}", left[name]);
  return left.empty() ? std::optional(text) : std::nullopt;
}

}  // namespace

Mat3d opencv_rotation(const Pose& pose) {
  if (determinant(pose.rotation) < 0) {
    fail("the format cannot state a mirrored camera; end the name in .json");
  }
  return {pose.rotation.x, -pose.rotation.y, -pose.rotation.z};
}

std::string colmap_camera_text(const Intrinsics& camera) {
  for (const ColmapLens& model : colmap_lenses()) {
    if (model.model != camera.lens.model || model.is_converted()) continue;
    if (const auto parameters = parameters_as(model, camera)) {
      return fmt::format("{} {} {}{}", model.name, camera.width, camera.height, *parameters);
    }
  }
  fail("COLMAP has no camera model for this {} lens; end the name in .json",
       kLensModels[static_cast<int>(camera.lens.model)]);
}

void write_colmap_text(const std::filesystem::path& folder, std::span<const PosedPhoto> photos,
                       std::span<const Vec3d> points) {
  const auto headed = [](const char* columns) {
    return fmt::format("{}# {}\n", kWrittenByHashlight, columns);
  };
  std::array texts{headed("CAMERA_ID MODEL WIDTH HEIGHT PARAMS[]"),
                   headed("IMAGE_ID QW QX QY QZ TX TY TZ CAMERA_ID NAME, then an empty line"),
                   headed("POINT3D_ID X Y Z R G B ERROR")};
  auto& [camera_lines, image_lines, point_lines] = texts;
  std::map<std::string, std::size_t> camera_ids;
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const auto& [name, camera] = photos[i];
    const auto [lens, is_new] =
        camera_ids.emplace(colmap_camera_text(camera.intrinsics), camera_ids.size() + 1);
    if (is_new) camera_lines += fmt::format("{} {}\n", lens->second, lens->first);
    const Mat3d to_camera = transpose(opencv_rotation(camera.pose));
    const auto [x, y, z, w] = quaternion_parts(to_camera);
    const Vec3d t = rotation_of_quaternion(w, {x, y, z}) * -camera.pose.position;
    image_lines += fmt::format("{} {} {} {} {} {} {} {} {} {}\n\n", i + 1, w, x, y, z, t.x, t.y,
                               t.z, lens->second, name);
  }
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [x, y, z] = points[i];
    point_lines += fmt::format("{} {} {} {} 128 128 128 0\n", i + 1, x, y, z);
  }
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    write_file_atomically(folder / kColmapTextFiles[i], texts[i]);
  }
}

}  // namespace hashlight
