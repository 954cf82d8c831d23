// instant-ngp's snapshots: one MessagePack map of the config's blocks and a `snapshot` block.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "camera/instant_ngp_lens.h"
#include "camera/instant_ngp_pose.h"
#include "camera/json_values.h"
#include "camera/world_frame.h"
#include "math/floats.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/document.h"
#include "nerf/snapshot/formats.h"
#include "scene/framing.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;

Config read_config(Json& document) {
  const auto read = [&] { return config_from_json(document, "config", UnknownKeys::kIgnore); };
  Config config;
  try {
    config = read();
  } catch (const Error&) {
    // An optimizer that we lack is no reason not to show the model.
    document["optimizer"] = config_to_json(load_config("base"))["optimizer"];
    config = read();
  }
  // If the config came from here, instant-ngp has kept our own keys without heeding them.
  config.grid.finest_resolution = 2048;
  config.marching = {};
  return config;
}

Framing framing_of_dataset(const JsonNode& snapshot) {
  const JsonNode dataset = snapshot["nerf"]["dataset"];
  const JsonNode own_extent = snapshot["nerf"]["aabb_scale"];
  const int extent = read_int(own_extent ? own_extent : dataset["aabb_scale"], kExtents);
  if (!dataset) return instant_ngp_framing(0.33, {0.5, 0.5, 0.5}, extent);

  Framing framing =
      instant_ngp_framing(dataset["scale"].number(kScales), read_vector(dataset["offset"]), extent);
  if (dataset["from_mitsuba"].boolean()) framing.rotation = {};
  if (const JsonNode own = dataset["hashlight_rotation"]) framing.rotation = read_matrix(own);
  const JsonNode up = snapshot["up_dir"] ? snapshot["up_dir"] : dataset["up"];
  framing.up = transpose(framing.rotation) * read_vector(up);
  return framing;
}

/// `rows` are a 3×4 matrix.
Pose read_pose(const JsonNode& rows, const Framing& framing) {
  const auto position = [&](int row) { return rows.at(row).at(3).number(kCoordinates); };
  return from_instant_ngp({read_matrix(rows), {position(0), position(1), position(2)}}, framing);
}

/// The box holds the points p of the model's frame for which `render_aabb_to_local`·p is within
/// `render_aabb`. One that cuts nothing off is none.
std::optional<CropBox> read_render_aabb(const JsonNode& snapshot, const Framing& framing) {
  const JsonNode box = snapshot["render_aabb"], turn = snapshot["render_aabb_to_local"];
  if (!box) return std::nullopt;
  const auto corner = [&](const char* key) {  // An empty box runs from infinity to minus that.
    const JsonNode first = box[key].at(0);
    return first.json().is_number_float() && std::isinf(first.json().get<double>())
               ? std::nullopt
               : std::optional(read_vector(box[key]));
  };
  const auto min = corner("min"), max = corner("max");
  if (!min || !max || min_component((*max - *min).as<float>()) < 0) return std::nullopt;
  const Mat3d axes = transpose(turn ? read_matrix(turn) : Mat3d{});
  const CropBox crop{framing.to_dataset(axes * ((*min + *max) / 2)), (*max - *min) / framing.scale,
                     transpose(framing.rotation) * axes};
  for (int index = 0; index < 8; ++index) {
    const Vec3d side = Vector3<int>{index & 1, index >> 1 & 1, index >> 2}.as<double>() - 0.5;
    if (!crop.contains(framing.to_dataset(side * (0.999999 * framing.extent) + 0.5))) return crop;
  }
  return std::nullopt;
}

/// The window's size is not stored. In a square one, either axis may be the one of the field of
/// view.
Intrinsics read_window_intrinsics(const JsonNode& camera) {
  constexpr int kSide = 800;
  const JsonNode relative = camera["relative_focal_length"];
  const auto focal = [&](int axis) {
    return relative ? kSide * read_float(relative.at(axis), {1e-3, 1e3}) : kSide;
  };
  return {kSide, kSide, focal(0), focal(1), kSide / 2.0F, kSide / 2.0F, {}};
}

/// The first photo's camera, as far as it is stored, and else the window's.
Camera read_home_view(const JsonNode& snapshot, const Framing& framing) {
  const JsonNode photo = snapshot["nerf"]["dataset"]["metadata"].at(0);
  const JsonNode photo_pose = snapshot["nerf"]["dataset"]["xforms"].at(0)["start"];
  return {photo["resolution"] ? read_instant_ngp_intrinsics(photo, framing)
                              : read_window_intrinsics(snapshot["camera"]),
          read_pose(photo_pose ? photo_pose : snapshot["camera"]["matrix"], framing)};
}

/// The code that was learned for the first photo.
std::vector<float> read_extra(const JsonNode& nerf) {
  const JsonNode count = nerf["dataset"]["n_extra_learnable_dims"];
  std::vector<float> extra(count ? count.integer({0, kMaxExtraInputs}) : 0);
  for (std::size_t i = 0; i < extra.size(); ++i) {
    const JsonNode value = nerf["extra_dims_opt"].at(0)["variable"].at(i);
    if (value) extra[i] = read_float(value);
  }
  return extra;
}

std::vector<float> read_weights(const JsonNode& snapshot, const NetworkLayout& layout) {
  const JsonNode type_name = snapshot["params_type"];
  const bool wide = type_name && type_name.choice({"__half", "float"}) == 1;
  const FloatType type = wide ? FloatType::kF32 : FloatType::kF16;
  const JsonNode blob = snapshot["params_binary"];
  const std::size_t size = blob.binary().size();

  // Builds for old cards padded the last matrix to 8 rows only.
  const std::size_t old_gap = std::size_t{kMatrixPadding - 8} * layout.color.back().inputs;
  const std::size_t gap = size == (layout.size - old_gap) * size_of(type) ? old_gap : 0;
  if (size != (layout.size - gap) * size_of(type)) {
    blob.refuse(fmt::format("has {} weights, but the config describes {}; save it again",
                            size / size_of(type), layout.size));
  }
  std::vector<float> weights;
  append_widened(blob.binary(), type, weights);
  weights.insert(weights.begin() + static_cast<std::ptrdiff_t>(layout.grid_offset - gap), gap, 0);
  return weights;
}

std::vector<float> read_occupancy(const JsonNode& snapshot, int extent) {
  snapshot["density_grid_size"].integer({kDensityGridSide, kDensityGridSide});
  const JsonNode blob = snapshot["density_grid_binary"];
  if (blob.binary().empty()) return {};
  const auto shape = OccupancyShape::of(kDensityGridSide, extent);
  if (blob.binary().size() != shape.cells() * size_of(FloatType::kF16)) {
    blob.refuse(fmt::format("does not fit an aabb_scale of {}; save it again", extent));
  }
  std::vector<float> stored;
  append_widened(blob.binary(), FloatType::kF16, stored);

  std::vector<float> occupancy(stored.size());
  for (int index = 0; index < shape.cells(); ++index) {
    const float thickness = stored[density_grid_index(shape.cell(index))];
    // The densest cells overflow to infinity.
    occupancy[index] = thickness >= 0 ? std::min(thickness, kMaxHalf) : kUnseen;
  }
  return occupancy;
}

}  // namespace

Model read_instant_ngp(const std::filesystem::path& file) {
  Json document = read_msgpack_document(file);
  const JsonNode snapshot = JsonNode(document)["snapshot"];
  if (!snapshot["nerf"]) fail("holds no NeRF; give a snapshot that instant-ngp saved in NeRF mode");
  snapshot["version"].integer({1, 1});
  if (snapshot["mode"]) snapshot["mode"].choice({"nerf"});

  Model model;
  ModelInfo& info = model.info;
  info.config = read_config(document);
  info.framing = framing_of_dataset(snapshot);
  info.home_view = read_home_view(snapshot, info.framing);
  info.crop = read_render_aabb(snapshot, info.framing);
  info.workspace = read_workspace(snapshot["hashlight_workspace"]);
  const JsonNode hdr = snapshot["nerf"]["dataset"]["is_hdr"];
  info.hdr = hdr && hdr.boolean();
  info.extra = read_extra(snapshot["nerf"]);
  info.config.extra_inputs = static_cast<int>(info.extra.size());
  info.step = snapshot["training_step"].integer(kCounts);
  model.weights = read_weights(snapshot, NetworkLayout(info.config, info.framing.extent));
  model.occupancy = read_occupancy(snapshot, info.framing.extent);
  return model;
}

}  // namespace hashlight
