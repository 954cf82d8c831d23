#include "scene/import/transforms_camera.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "camera/lens_names.h"
#include "core/fail.h"
#include "core/names.h"
#include "scene/import/colmap_lenses.h"
#include "scene/import/conventions.h"
#include "scene/import/json_value.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;

/// A frame's keys over those of the root.
struct CameraKeys {
  const Json& frame;
  const Json& root;

  const Json& owner(const char* key) const { return frame.contains(key) ? frame : root; }
  bool has(const char* key) const { return has_set(owner(key), key); }
  std::optional<double> number(const char* key) const { return find_number(owner(key), key); }
  std::vector<double> numbers(const char* key) const { return to_numbers(owner(key)[key], key); }
};

struct NamedLens {
  const char* name;
  LensModel model;
};

/// instant-ngp's keys, in its order of precedence.
constexpr std::array kLensSwitches{
    NamedLens{"latlong", LensModel::kPanorama}, NamedLens{"equirectangular", LensModel::kEqualArea},
    NamedLens{"orthographic", LensModel::kOrthographic}, NamedLens{"ftheta_p1", LensModel::kFTheta},
    NamedLens{"is_fisheye", LensModel::kFisheye}};

/// The values of `camera_model` that nerfstudio has beyond COLMAP's.
constexpr std::array kNerfstudioLenses{NamedLens{"perspective", LensModel::kOpenCv},
                                       NamedLens{"fisheye624", LensModel::kFisheye624},
                                       NamedLens{"orthophoto", LensModel::kOrthographic}};

LensModel lens_named(const Json& value) {
  const std::string name = value.is_string() ? lower_case(value.get<std::string>()) : "";
  for (const NamedLens& lens : kNerfstudioLenses) {
    if (name == lens.name) return lens.model;
  }
  const ColmapLens* const lens = find_colmap_lens(name);
  if (lens == nullptr || lens->is_converted()) {
    fail("the lens model {} is not supported; undistort the photos, or open their COLMAP model",
         excerpt(value));
  }
  // Coefficients count even under the name of a pinhole.
  return lens->model == LensModel::kPinhole ? LensModel::kOpenCv : lens->model;
}

LensModel read_lens_model(const CameraKeys& keys) {
  for (const Json* object : {&keys.frame, &keys.root}) {
    for (const auto& [key, model] : kLensSwitches) {
      if (&keys.owner(key) == object && keys.has(key)) return model;
    }
    if (has_set(*object, "camera_model")) return lens_named((*object)["camera_model"]);
  }
  return LensModel::kOpenCv;
}

/// nerfstudio's `distortion_params`.
Lens lens_from_list(LensModel model, const std::vector<double>& values) {
  using L = Lens;
  // The long list has the tangential pair in the opposite order to OpenCV's.
  const std::vector members = model == LensModel::kFisheye624
                                  ? std::vector{&L::k1, &L::k2, &L::k3, &L::k4, &L::k5, &L::k6,
                                                &L::p2, &L::p1, &L::s1, &L::s2, &L::s3, &L::s4}
                                  : std::vector{&L::k1, &L::k2, &L::k3, &L::k4, &L::p1, &L::p2};
  if (values.size() != members.size()) {
    fail("\"distortion_params\" has {} numbers; this lens takes {}", values.size(), members.size());
  }
  Lens lens{model};
  for (std::size_t i = 0; i < values.size(); ++i) lens.*members[i] = static_cast<float>(values[i]);
  return lens;
}

Lens read_lens(const CameraKeys& keys, LensModel model) {
  if (model != LensModel::kOrthographic && keys.has("distortion_params")) {
    return simplified(lens_from_list(model, keys.numbers("distortion_params")));
  }
  Lens lens{model};
  for (const auto& [name, member] : coefficients_of(model)) {
    lens.*member = static_cast<float>(keys.number(std::string(name).c_str()).value_or(0));
  }
  return simplified(lens);
}

/// The file's polynomial takes pixels. Ours takes them over a focal length, which follows resizing.
void read_f_theta(const CameraKeys& keys, StatedIntrinsics& stated) {
  const double focal = 1 / keys.number("ftheta_p1").value_or(0);
  if (!(focal > 0 && std::isfinite(focal))) {
    fail("\"ftheta_p1\" is not positive; state the radians that a pixel spans at the centre");
  }
  stated.focal_x = StatedFocal{focal};
  stated.lens = {LensModel::kFTheta};
  int power = 0;
  for (const LensCoefficient& coefficient : coefficients_of(LensModel::kFTheta)) {
    const double value = keys.number(fmt::format("ftheta_p{}", power).c_str()).value_or(0);
    stated.lens.*coefficient.value = static_cast<float>(value * std::pow(focal, power++));
  }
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

void read_focals(const CameraKeys& keys, StatedIntrinsics& stated) {
  stated.focal_x = read_focal(keys.frame, 'x');
  stated.focal_y = read_focal(keys.frame, 'y');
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
}

/// nerfstudio multiplies r⁸ by k4, where OpenCV's full model divides by it, and has k5 and k6 too.
bool has_eighth_power(const CameraKeys& keys, const Lens& lens) {
  if (lens.model != LensModel::kOpenCv || lens.k4 == 0 || lens.k5 != 0 || lens.k6 != 0)
    return false;
  return keys.has("distortion_params") ||
         (keys.has("camera_model") && keys.owner("camera_model")["camera_model"] == "OPENCV");
}

StatedIntrinsics read_intrinsics(const CameraKeys& keys, double model_scale) {
  const LensModel model = read_lens_model(keys);
  if (model == LensModel::kPanorama || model == LensModel::kEqualArea) {
    return whole_sphere(model, keys.number("w"), keys.number("h"));
  }
  StatedIntrinsics stated{.width = keys.number("w"),
                          .height = keys.number("h"),
                          .cx = keys.number("cx"),
                          .cy = keys.number("cy")};
  if (model == LensModel::kFTheta) {
    read_f_theta(keys, stated);
    return stated;
  }
  stated.lens = read_lens(keys, model);
  read_focals(keys, stated);
  if (const Lens& k = stated.lens; has_eighth_power(keys, k)) {
    return with_brown_lens(stated, {k.k1, k.k2, k.k3, k.k4, k.p1, k.p2});
  }
  if (model == LensModel::kOrthographic && keys.has("orthographic")) stated.zoom = model_scale;
  return stated;
}

Pose read_pose(const CameraKeys& keys, const char* key) {
  const Json& frame = keys.frame;
  if (!frame.contains(key)) fail("no pose; add \"{}\"", key);
  const std::vector<double> m = to_numbers(frame[key], key);
  if ((m.size() != 12 && m.size() != 16) || frame[key][0].size() == 3) {
    fail("\"{}\" has the wrong shape; write 3 or 4 rows of 4 numbers", key);
  }
  const auto column = [&](int i) { return Vec3d{m[i], m[4 + i], m[8 + i]}; };
  if (m.size() == 16 && column(3) == Vec3d{} && Vec3d{m[12], m[13], m[14]} != Vec3d{}) {
    fail("\"{}\" has its position in the last row; transpose it", key);
  }
  const double sign = is_from_mitsuba(keys.root) ? -1 : 1;
  return pose_from_axes({column(0) * sign, column(1), column(2) * sign}, column(3));
}

std::optional<Motion> read_motion(const CameraKeys& keys) {
  if (!keys.has("rolling_shutter") || !keys.frame.contains("transform_matrix_end")) return {};
  std::vector<double> times = keys.numbers("rolling_shutter");
  if (times.size() == 3) times.push_back(0);
  if (times.size() != 4 || std::ranges::any_of(times, [](double t) { return std::abs(t) > 1e3; })) {
    fail("\"rolling_shutter\" is not 3 or 4 shares of the time between the poses; correct it");
  }
  const auto time = [&](int index) { return static_cast<float>(times[index]); };
  return Motion{read_pose(keys, "transform_matrix_end"), {time(0), time(1), time(2), time(3)}};
}

}  // namespace

bool is_from_mitsuba(const Json& root) {
  return root.contains("from_mitsuba") ? is_set(root["from_mitsuba"])
                                       : root.contains("normal_mts_args");
}

FrameDescription read_transforms_camera(const Json& frame, const Json& root, double model_scale) {
  const CameraKeys keys{frame, root};
  const bool moves = frame.contains("transform_matrix_start");
  FrameDescription camera{
      .intrinsics = read_intrinsics(keys, model_scale),
      .pose = read_pose(keys, moves ? "transform_matrix_start" : "transform_matrix"),
      .motion = read_motion(keys)};
  const LensModel model = camera.intrinsics.lens.model;
  if ((model == LensModel::kFisheye || model == LensModel::kFisheye624) &&
      keys.has("fisheye_crop_radius")) {
    camera.image_circle = keys.number("fisheye_crop_radius");
  }
  return camera;
}

}  // namespace hashlight
