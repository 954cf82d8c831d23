#include "camera/instant_ngp_lens.h"

#include <nlohmann/json.hpp>

#include "camera/json_values.h"
#include "camera/lens.h"
#include "camera/lens_names.h"

namespace hashlight {
namespace {

/// A lens as instant-ngp stores it. Its model is that of the first form whose `mark` is there.
struct StoredLens {
  LensModel model;
  std::string_view mark;
  std::vector<LensCoefficient> coefficients;
};

std::vector<StoredLens> stored_lenses() {
  const LensCoefficient k1{"k1", &Lens::k1}, k2{"k2", &Lens::k2};
  return {{LensModel::kFisheye, "is_fisheye", {k1, k2, {"k3", &Lens::k3}, {"k4", &Lens::k4}}},
          {LensModel::kOpenCv, "p1", {k1, k2, {"p1", &Lens::p1}, {"p2", &Lens::p2}}},
          {LensModel::kFTheta,
           "ftheta_p0",
           {{"ftheta_p0", &Lens::k0},
            {"ftheta_p1", &Lens::k1},
            {"ftheta_p2", &Lens::k2},
            {"ftheta_p3", &Lens::k3},
            {"ftheta_p4", &Lens::k4}}},
          {LensModel::kPanorama, "latlong", {}},
          {LensModel::kEqualArea, "equirectangular", {}},
          {LensModel::kOrthographic, "orthographic", {}}};
}

Lens read_stored_lens(const JsonNode& node) {
  for (const auto& [model, mark, coefficients] : stored_lenses()) {
    if (!node[mark] || node[mark].json() == false) continue;
    Lens lens{.model = model};
    for (const auto& [name, member] : coefficients) lens.*member = read_float(node[name]);
    return lens;
  }
  return {};
}

nlohmann::json write_stored_lens(const Lens& lens) {
  const LensModel nearest = lens.model == LensModel::kFisheye624 ? LensModel::kFisheye : lens.model;
  nlohmann::json json;
  for (const auto& [model, mark, coefficients] : stored_lenses()) {
    if (model != nearest) continue;
    json[std::string(mark)] = true;
    for (const auto& [name, member] : coefficients) json[std::string(name)] = lens.*member;
  }
  if (nearest == LensModel::kOpenCv) json["is_fisheye"] = false;
  return json;
}

}  // namespace

Intrinsics read_instant_ngp_intrinsics(const JsonNode& photo, const Framing& framing) {
  const JsonNode lens = photo["lens"] ? photo["lens"] : photo["camera_distortion"];
  Intrinsics in{.width = read_int(photo["resolution"].at(0), kImageSides),
                .height = read_int(photo["resolution"].at(1), kImageSides),
                .lens = read_stored_lens(lens)};
  const auto width = static_cast<float>(in.width), height = static_cast<float>(in.height);
  const LensModel model = in.lens.model;
  if (model == LensModel::kPanorama || model == LensModel::kEqualArea) {
    const float span = model == LensModel::kPanorama ? kPi : 2;
    return {in.width, in.height, width / (2 * kPi), height / span, width / 2, height / 2, in.lens};
  }
  in.cx = read_float(photo["principal_point"].at(0)) * width;
  in.cy = read_float(photo["principal_point"].at(1)) * height;
  if (model == LensModel::kFTheta) {
    // The polynomial counts the pixels of a picture of w by h.
    in.fx = width / read_float(lens["w"], kFocalLengths);
    in.fy = height / read_float(lens["h"], kFocalLengths);
    return in;
  }
  const auto unit = static_cast<float>(model == LensModel::kOrthographic ? framing.scale : 1);
  in.fx = read_float(photo["focal_length"].at(0), kFocalLengths) * unit;
  in.fy = read_float(photo["focal_length"].at(1), kFocalLengths) * unit;
  return in;
}

nlohmann::json write_instant_ngp_intrinsics(const Intrinsics& intrinsics, const Framing& framing) {
  const auto [width, height, fx, fy, cx, cy, lens] = intrinsics;
  nlohmann::json stored = write_stored_lens(lens);
  if (lens.model == LensModel::kFTheta) {
    stored["w"] = width / double{fx};
    stored["h"] = height / double{fy};
  }
  const double unit = lens.model == LensModel::kOrthographic ? framing.scale : 1;
  return {{"resolution", {width, height}},
          {"focal_length", {fx / unit, fy / unit}},
          {"principal_point", {double{cx} / width, double{cy} / height}},
          {"rolling_shutter", {0.0, 0.0, 0.0, 0.0}},
          {"lens", stored}};
}

}  // namespace hashlight
