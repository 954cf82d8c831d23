// Writing instant-ngp's snapshots. Their dataset has a single photo, which is the home view.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "camera/instant_ngp_lens.h"
#include "camera/instant_ngp_pose.h"
#include "camera/json_values.h"
#include "camera/lens.h"
#include "camera/world_frame.h"
#include "math/floats.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/formats.h"
#include "scene/framing.h"

namespace hashlight {
namespace {

using Json = nlohmann::json;

Json exported_config(const ModelInfo& info) {
  Config config = info.config;
  config.grid.per_level_scale = NetworkLayout(config, info.framing.extent).per_level_scale;
  const Json ours = config_to_json(config);
  Json json;
  for (const char* block :
       {"encoding", "network", "dir_encoding", "rgb_network", "loss", "optimizer"}) {
    json[block] = ours[block];
  }
  json["encoding"].erase("finest_resolution");
  json["encoding"].erase("cells_per_pixel");
  json["encoding"].erase("contraction");
  json["rgb_network"].erase("n_extra_inputs");
  return json;
}

/// The occupancy grid at instant-ngp's size and in its order. Its threshold is not ours, so empty
/// cells become 0 and occupied ones exceed any that it may choose.
std::vector<float> density_grid(const Model& model) {
  if (model.occupancy.empty()) return {};
  const MarchingConfig& marching = model.info.config.marching;
  const auto ours = OccupancyShape::of(marching.occupancy_resolution, model.info.framing.extent);
  const auto theirs = OccupancyShape::of(kDensityGridSide, model.info.framing.extent);
  const float threshold = occupancy_threshold_of(model);
  constexpr float kSurelyOccupied = 0.0101F;

  // Each cell of the finer of the two grids lies in one cell of the other.
  const OccupancyShape fine = ours.log2_side > theirs.log2_side ? ours : theirs;
  const auto holder = [&](OccupancyCell cell, OccupancyShape shape) {
    const int shift = fine.log2_side - shape.log2_side;
    return OccupancyCell{cell.cascade,
                         {cell.at.x >> shift, cell.at.y >> shift, cell.at.z >> shift}};
  };
  std::vector<float> grid(theirs.cells(), kUnseen);
  for (int index = 0; index < fine.cells(); ++index) {
    const OccupancyCell cell = fine.cell(index);
    const float thickness = model.occupancy[ours.index(holder(cell, ours))];
    if (thickness < 0) continue;
    float& stored = grid[density_grid_index(holder(cell, theirs))];
    stored = std::max(stored, thickness > threshold ? std::max(thickness, kSurelyOccupied) : 0);
  }
  return grid;
}

Json write_box(Vec3d center, Vec3d size) {
  return {{"min", write_vector(center - size / 2)}, {"max", write_vector(center + size / 2)}};
}

Json write_cube(const Framing& framing) {
  return write_box(kModelCenter, Vec3d{1, 1, 1} * framing.extent);
}

Json write_render_aabb(const ModelInfo& info) {
  const Framing& framing = info.framing;
  const Mat3d to_local = info.crop ? transpose(framing.rotation * info.crop->axes) : Mat3d{};
  return {{"render_aabb_to_local", write_matrix(to_local)},
          {"render_aabb", info.crop ? write_box(to_local * framing.to_model(info.crop->center),
                                                info.crop->size * framing.scale)
                                    : write_cube(framing)}};
}

Json write_home_pose(const ModelInfo& info) {
  return write_pose(to_instant_ngp(info.home_view.pose, info.framing));
}

Json write_window_camera(const ModelInfo& info) {
  const Intrinsics& in = info.home_view.intrinsics;
  const bool perspective = !sees_sideways(in.lens) && in.lens.model != LensModel::kOrthographic;
  const double focal = perspective ? double{in.fy} / in.height : 1;
  const double distance =
      std::max(0.1, length(info.framing.to_model(info.home_view.pose.position) - kModelCenter));
  return {{"matrix", write_home_pose(info)},
          {"fov_axis", 1},
          {"relative_focal_length", {focal, focal}},
          {"screen_center", {0.5, 0.5}},
          {"zoom", 1.0},
          {"scale", distance},
          {"aperture_size", 0.0},
          {"autofocus", false},
          {"autofocus_target", write_vector(kModelCenter)},
          {"autofocus_depth", 0.0}};
}

Json write_dataset(const ModelInfo& info) {
  const Framing& framing = info.framing;
  const Json pose = write_home_pose(info);
  const Json photo = write_instant_ngp_intrinsics(info.home_view.intrinsics, framing);
  Json dataset{{"n_images", 1},
               {"paths", Json::array({""})},
               {"xforms", Json::array({Json{{"start", pose}, {"end", pose}}})},
               {"metadata", Json::array({photo})},
               {"scale", framing.scale},
               {"offset", write_vector(framing.offset)},
               {"aabb_scale", framing.extent},
               {"from_mitsuba", false},
               // instant-ngp always turns a dataset's axes the same way, and we may not have.
               {"hashlight_rotation", write_matrix(framing.rotation)},
               {"up", write_vector(framing.rotation * framing.up)},
               {"envmap_resolution", {0, 0}},
               {"is_hdr", info.hdr},
               {"wants_importance_sampling", true},
               {"n_extra_learnable_dims", 0}};
  dataset.update(write_render_aabb(info));
  return dataset;
}

}  // namespace

void check_instant_ngp_form(const Config& config) {
  if (config.grid.contraction > 0) {
    fail(
        "instant-ngp cannot contract distant space, as this model does; save a .hlight file, or "
        "train anew with --set encoding.contraction=0");
  }
  if (config.extra_inputs > 0) {
    fail(
        "instant-ngp keeps a network's extra inputs only with their photos, and this one has {}; "
        "save a .hlight file",
        config.extra_inputs);
  }
}

std::vector<std::uint8_t> encode_instant_ngp(const Model& model) {
  if (std::ranges::any_of(model.weights, [](float w) { return std::abs(w) > kMaxHalf; })) {
    fail("its weights are too large for instant-ngp's half precision; save a .hlight file");
  }
  const ModelInfo& info = model.info;
  constexpr int kRaysPerBatch = 4096, kSamplesPerBatch = 1 << 18;  // It starts training with these.
  Json document = exported_config(info);
  Json& snapshot =
      document["snapshot"] = {{"version", 1},
                              {"mode", "nerf"},
                              {"training_step", std::min<std::int64_t>(info.step, INT32_MAX)},
                              {"loss", 0.0},
                              {"n_params", model.weights.size()},
                              {"params_type", "__half"},
                              {"density_grid_size", kDensityGridSide},
                              {"aabb", write_cube(info.framing)},
                              {"bounding_radius", 1.0},
                              {"up_dir", write_vector(info.framing.rotation * info.framing.up)},
                              {"camera", write_window_camera(info)},
                              {"nerf",
                               {{"aabb_scale", info.framing.extent},
                                {"dataset", write_dataset(info)},
                                {"rgb",
                                 {{"rays_per_batch", kRaysPerBatch},
                                  {"measured_batch_size", kSamplesPerBatch},
                                  {"measured_batch_size_before_compaction", kSamplesPerBatch}}}}}};
  snapshot.update(write_render_aabb(info));
  if (Json workspace = write_workspace({info.workspace.frame}); !workspace.is_null()) {
    snapshot["hashlight_workspace"] = std::move(workspace);
  }
  snapshot["params_binary"] = Json::binary(round_to_halves(model.weights));
  snapshot["density_grid_binary"] = Json::binary(round_to_halves(density_grid(model)));
  return Json::to_msgpack(document);
}

}  // namespace hashlight
