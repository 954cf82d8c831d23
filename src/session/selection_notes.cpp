// A selection in JSON is the list of its steps. Each has a "mode", and a "stencil", a "box" or
// neither.
#include <nlohmann/json.hpp>

#include "camera/checks.h"
#include "camera/json_values.h"
#include "session/packed_note.h"
#include "session/selection.h"

namespace hashlight {
namespace {

/// The window's lenses have no distortion.
nlohmann::json write_stencil(const Stencil& stencil) {
  const Intrinsics& in = stencil.camera.intrinsics;
  nlohmann::json points = nlohmann::json::array();
  for (const Vec2 point : stencil.outline.points) points.push_back({point.x, point.y});
  return {{"rotation", write_matrix(stencil.camera.pose.rotation)},
          {"position", write_vector(stencil.camera.pose.position)},
          {"picture", {in.width, in.height, in.fx, in.fy, in.cx, in.cy}},
          {"lens", in.lens.model},
          {"points", std::move(points)},
          {"radius", stencil.outline.radius},
          {"reach", stencil.reach},
          {"depths_across", stencil.surface.width},
          {"depths", pack_array(stencil.surface.depths)}};
}

Stencil read_stencil(const JsonNode& node) {
  constexpr Range kSide{1, kMaxPictureSide}, kPlace{-2e6, 2e6};
  const JsonNode picture = node["picture"], points = node["points"];
  const auto number = [&](int index) { return read_float(picture.at(index), {}); };
  const auto lens =
      static_cast<LensModel>(node["lens"].integer({0, static_cast<int>(LensModel::kOrthographic)}));
  Stencil stencil{{{read_int(picture.at(0), kSide), read_int(picture.at(1), kSide), number(2),
                    number(3), number(4), number(5), Lens{lens}},
                   {read_matrix(node["rotation"]), read_vector(node["position"])}},
                  {.radius = read_float(node["radius"], {0, kPlace.max})},
                  static_cast<Reach>(node["reach"].integer({0, 2}))};
  check_camera(stencil.camera, kMaxPictureSide);
  for (std::size_t i = 0; i < points.size(); ++i) {
    stencil.outline.points.push_back(
        {read_float(points.at(i).at(0), kPlace), read_float(points.at(i).at(1), kPlace)});
  }
  if (stencil.reach == Reach::kThrough) return stencil;
  DepthMap& surface = stencil.surface;
  surface.depths = unpack_array<float>(node["depths"]);
  surface.width = read_int(node["depths_across"], kSide);
  surface.height = static_cast<int>(surface.depths.size() / surface.width);
  if (surface.height == 0) node["depths"].refuse("is cut short");
  return stencil;
}

}  // namespace

nlohmann::json Selection::to_json() const {
  nlohmann::json list = nlohmann::json::array();
  for (const Step& step : steps_) {
    nlohmann::json& json = list.emplace_back();
    json["mode"] = step.mode;
    if (const auto* stencil = std::get_if<Stencil>(&step.shape)) {
      json["stencil"] = write_stencil(*stencil);
    } else if (const auto* box = std::get_if<CropBox>(&step.shape)) {
      json["box"] = {{"center", write_vector(box->center)},
                     {"size", write_vector(box->size)},
                     {"axes", write_matrix(box->axes)}};
    }
  }
  return list;
}

Selection Selection::from_json(const JsonNode& list) {
  Selection selection;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const JsonNode step = list.at(i);
    Shape shape;
    if (step["stencil"]) shape = read_stencil(step["stencil"]);
    if (const JsonNode box = step["box"]) {
      shape =
          CropBox{read_vector(box["center"]), read_vector(box["size"]), read_matrix(box["axes"])};
    }
    selection.combine(static_cast<SelectMode>(step["mode"].integer({0, 3})), std::move(shape));
  }
  return selection;
}

}  // namespace hashlight
