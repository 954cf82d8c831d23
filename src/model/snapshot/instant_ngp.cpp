// instant-ngp's snapshots: one MessagePack map of the config's blocks and a `snapshot` block.
#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "model/config_file.h"
#include "model/layout.h"
#include "model/occupancy.h"
#include "model/snapshot/document.h"
#include "model/snapshot/floats.h"
#include "model/snapshot/formats.h"
#include "scene/framing.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;

constexpr int kOccupancySide = 128;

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
  const JsonNode up = snapshot["up_dir"] ? snapshot["up_dir"] : dataset["up"];
  framing.up = transpose(framing.rotation) * read_vector(up);
  return framing;
}

/// `rows` are a 3×4 matrix in the model's frame, of a camera with y down that looks along +z.
Pose read_pose(const JsonNode& rows, const Framing& framing) {
  const Mat3d axes = transpose(framing.rotation) * read_matrix(rows);
  const auto position = [&](int row) { return rows.at(row).at(3).number(kCoordinates); };
  return {{axes.x, -axes.y, -axes.z}, framing.to_dataset({position(0), position(1), position(2)})};
}

/// Any other lens than OpenCV's is viewed as a pinhole.
Lens read_lens(const JsonNode& node) {
  if (!node["p1"] || (node["is_fisheye"] && node["is_fisheye"].boolean())) return {};
  return {.model = LensModel::kOpenCv,
          .k1 = read_float(node["k1"]),
          .k2 = read_float(node["k2"]),
          .p1 = read_float(node["p1"]),
          .p2 = read_float(node["p2"])};
}

Intrinsics read_photo_intrinsics(const JsonNode& photo) {
  const int width = read_int(photo["resolution"].at(0), kImageSides);
  const int height = read_int(photo["resolution"].at(1), kImageSides);
  return {width,
          height,
          read_float(photo["focal_length"].at(0), kFocalLengths),
          read_float(photo["focal_length"].at(1), kFocalLengths),
          read_float(photo["principal_point"].at(0)) * static_cast<float>(width),
          read_float(photo["principal_point"].at(1)) * static_cast<float>(height),
          read_lens(photo["lens"] ? photo["lens"] : photo["camera_distortion"])};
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
  return {photo["resolution"] ? read_photo_intrinsics(photo)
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
  snapshot["density_grid_size"].integer({kOccupancySide, kOccupancySide});
  const JsonNode blob = snapshot["density_grid_binary"];
  if (blob.binary().empty()) return {};
  const auto shape = OccupancyShape::of(kOccupancySide, extent);
  if (blob.binary().size() != shape.cells() * size_of(FloatType::kF16)) {
    blob.refuse(fmt::format("does not fit an aabb_scale of {}; save it again", extent));
  }
  std::vector<float> stored;
  append_widened(blob.binary(), FloatType::kF16, stored);

  // Each cascade is in Morton order, which interleaves the bits of x, y and z.
  std::array<int, kOccupancySide> spread{};
  for (int i = 1; i < kOccupancySide; ++i) spread[i] = spread[i / 2] * 8 + i % 2;
  std::vector<float> occupancy(stored.size());
  for (int index = 0; index < shape.cells(); ++index) {
    const auto [cascade, at] = shape.cell(index);
    const int morton = spread[at.x] + 2 * spread[at.y] + 4 * spread[at.z];
    const float thickness = stored[cascade * shape.cascade_cells() + morton];
    constexpr float kMaxHalf = 65504;  // The densest cells overflow to infinity.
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
