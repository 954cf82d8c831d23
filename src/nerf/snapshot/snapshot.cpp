#include "nerf/snapshot/snapshot.h"

#include <cfloat>
#include <cmath>

#include "core/file.h"
#include "core/names.h"
#include "math/matrix.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/document.h"
#include "nerf/snapshot/formats.h"

namespace hashlight {
namespace {

bool are_valid(std::span<const float> values, float min = -FLT_MAX) {
  int bad = 0;  // Without a branch, the loop is vectorised.
  for (const float value : values) bad |= !(value >= min) | !(value <= FLT_MAX);
  return bad == 0;
}

void check_array(const char* name, std::span<const float> values, std::size_t size,
                 float min = -FLT_MAX) {
  if (values.size() != size) {
    fail("has {} {}, but the config describes {}", values.size(), name, size);
  }
  if (!are_valid(values, min)) {
    fail("has invalid {}; if training diverged, lower the learning rate", name);
  }
}

bool is_orthonormal(const Mat3d& m) {
  const Mat3d identity;
  const Mat3d gram = transpose(m) * m;
  return length(gram.x - identity.x) + length(gram.y - identity.y) + length(gram.z - identity.z) <
         1e-3;
}

/// Rays must come out finite, or marching them would index outside the grids.
void check_frames(const ModelInfo& info) {
  if (!is_orthonormal(info.framing.rotation) || !(length(info.framing.up) > 1e-6)) {
    fail("has a framing with invalid axes; save it again");
  }
  if (info.crop &&
      (!is_orthonormal(info.crop->axes) || !(min_component(info.crop->size.as<float>()) >= 0))) {
    fail("has an invalid crop box; save it again");
  }
  const Pose& pose = info.home_view.pose;
  if (!(std::abs(determinant(pose.rotation)) > 1e-12) ||
      !(length(info.framing.to_model(pose.position)) < 1e9)) {
    fail("has a home view with an invalid pose; save it again");
  }
}

/// Throws unless a backend can be given `model`. Single values are checked as they are read.
void check_model(const Model& model) {
  const ModelInfo& info = model.info;
  check_frames(info);
  check_array("extra inputs", info.extra, info.config.extra_inputs);
  const std::size_t weights = NetworkLayout(info.config, info.framing.extent).size;
  check_array("weights", model.weights, weights);
  if (!model.occupancy.empty()) {
    const int side = info.config.marching.occupancy_resolution;
    check_array("occupancy cells", model.occupancy,
                OccupancyShape::of(side, info.framing.extent).cells());
  }
  if (model.optimizer) {
    check_array("latest weights", model.optimizer->weights, weights);
    check_array("first moments", model.optimizer->first_moments, weights);
    check_array("second moments", model.optimizer->second_moments, weights, 0);
  }
}

enum class SnapshotFormat : std::uint8_t { kHlight, kIngp, kMsgpack };

SnapshotFormat format_named(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".ingp") return SnapshotFormat::kIngp;
  return extension == ".msgpack" ? SnapshotFormat::kMsgpack : SnapshotFormat::kHlight;
}

std::vector<std::uint8_t> encode(const Model& model, BudgetUse unfinished, SnapshotFormat format,
                                 std::span<const std::uint8_t> splats) {
  check_model(model);
  if (format == SnapshotFormat::kHlight) return encode_hlight(model, unfinished, splats);
  return format == SnapshotFormat::kIngp ? gzipped(encode_instant_ngp(model))
                                         : encode_instant_ngp(model);
}

}  // namespace

Snapshot read_snapshot(const std::filesystem::path& file) {
  const std::vector<std::uint8_t> start = read_file(file, kHlightPreambleSize);
  return with_source(file.string(), [&] {
    if (is_hlight(start)) check_hlight_preamble(start, std::filesystem::file_size(file));
    Snapshot snapshot =
        is_hlight(start) ? decode_hlight(read_file(file)) : Snapshot{read_instant_ngp(file), {}};
    check_model(snapshot.model);
    return snapshot;
  });
}

std::vector<std::uint8_t> read_splat_bytes(const std::filesystem::path& file) {
  if (!is_hlight(read_file(file, kHlightPreambleSize))) return {};
  return with_source(file.string(), [&] { return read_hlight_splats(file); });
}

float occupancy_threshold_of(const Model& model) {
  const int cells =
      OccupancyShape::of(model.info.config, model.info.framing.extent).cascade_cells();
  double sum = 0;
  for (int index = 0; index < cells; ++index) sum += std::max(model.occupancy[index], 0.0F);
  return occupancy_threshold(model.info.config.marching.occupancy_threshold,
                             static_cast<float>(sum / cells));
}

bool has_diverged(const Model& model) {
  for (const auto& [image, terms] : model.info.corrections) {
    if (!are_valid(terms.value)) return true;
  }
  if (!are_valid(model.weights) || !are_valid(model.occupancy)) return true;
  const std::optional<OptimizerState>& state = model.optimizer;
  return state && !(are_valid(state->weights) && are_valid(state->first_moments) &&
                    are_valid(state->second_moments));
}

bool names_instant_ngp_snapshot(const std::filesystem::path& file) {
  return format_named(file) != SnapshotFormat::kHlight;
}

void check_snapshot_form(const std::filesystem::path& file, const Config& config) {
  if (!names_instant_ngp_snapshot(file)) return;
  with_source(file.string(), [&] { check_instant_ngp_form(config); });
}

void save_snapshot(const std::filesystem::path& file, const Model& model, BudgetUse unfinished,
                   std::span<const std::uint8_t> splats) {
  check_snapshot_form(file, model.info.config);
  write_file_atomically(file, with_source(file.string() + ": cannot save the model", [&] {
                          return encode(model, unfinished, format_named(file), splats);
                        }));
}

void check_compact_name(const std::filesystem::path& file) {
  if (!names_instant_ngp_snapshot(file)) return;
  fail("{}: instant-ngp's format has no compact form; name a .hlight file", file.string());
}

bool is_compact_snapshot(const std::filesystem::path& file) {
  return is_compact_hlight(read_file(file, kHlightPreambleSize));
}

void save_compact_snapshot(const std::filesystem::path& file, const Model& model,
                           std::span<const std::uint8_t> splats) {
  check_compact_name(file);
  write_file_atomically(file, with_source(file.string() + ": cannot save the model", [&] {
                          check_model(model);
                          return encode_compact_hlight(model, splats);
                        }));
}

}  // namespace hashlight
