#include "nerf/sampler.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"

namespace hashlight {
namespace {

constexpr std::size_t kPieceSamples = 1 << 19;
/// Any negative thickness keeps a cell empty. This one also says that the user wants it so.
constexpr float kErased = 2 * kUnseen;

}  // namespace

Sampler::Sampler(Backend& backend, const ModelInfo& info)
    : backend_(backend),
      info_(info),
      shape_(OccupancyShape::of(info.config, info.framing.extent)) {}

template <typename Ask>
void Sampler::in_pieces(std::span<const Vec3d> points, std::span<const Vec3> directions,
                        const Ask& ask) {
  const Mat3 rotation = info_.framing.rotation.as<float>();
  std::vector<Vec3> in_cube, turned;
  std::vector<float> extra;
  for (std::size_t first = 0; first < points.size(); first += kPieceSamples) {
    in_cube.clear();
    turned.clear();
    extra.clear();
    for (std::size_t i = first; i < std::min(first + kPieceSamples, points.size()); ++i) {
      in_cube.push_back(shape_.to_unit_cube(info_.framing.to_model(points[i]).as<float>()));
      if (i >= directions.size()) continue;
      turned.push_back(rotation * directions[i]);
      extra.insert(extra.end(), info_.extra.begin(), info_.extra.end());
    }
    ask(NetworkInputs{in_cube, turned, extra});
  }
}

std::vector<float> Sampler::densities(std::span<const Vec3d> points) {
  const std::vector<Clearance> cells = clearance();
  std::vector<std::size_t> places;
  std::vector<Vec3d> shown;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec3 point = info_.framing.to_model(points[i]).as<float>();
    if (!shape_.contains(point) || cells[shape_.index(shape_.locate(point).cell())] > 0) continue;
    if (info_.crop && !info_.crop->contains(points[i])) continue;
    places.push_back(i);
    shown.push_back(points[i]);
  }
  std::vector<float> densities(points.size());
  auto place = places.begin();
  in_pieces(shown, {}, [&](const NetworkInputs& inputs) {
    for (const float log_density : backend_.network().infer_density(inputs.points)) {
      densities[*place++] = activate_density(log_density);
    }
  });
  return densities;
}

std::vector<Vec3> Sampler::colors(std::span<const Vec3d> points, std::span<const Vec3> directions) {
  std::vector<Vec3> colors;
  colors.reserve(points.size());
  BackendNetwork& network = backend_.network();
  const int last_layer = static_cast<int>(network.layer_sizes().size()) - 1;
  in_pieces(points, directions, [&](const NetworkInputs& inputs) {
    const std::vector<float> raw = network.activations(inputs, last_layer);
    for (std::size_t i = 0; i < raw.size(); i += 3) {
      colors.push_back(activate_color({raw[i], raw[i + 1], raw[i + 2]}, info_.hdr));
    }
  });
  return colors;
}

std::vector<float> Sampler::activations(std::span<const Vec3d> points,
                                        std::span<const Vec3> directions, int layer, int neuron) {
  const std::vector<int> sizes = backend_.network().layer_sizes();
  if (layer < 0 || layer >= std::ssize(sizes) || neuron < 0 || neuron >= sizes[layer]) {
    fail("the network has no neuron {} in layer {}; count both from 0", neuron, layer);
  }
  std::vector<float> values;
  values.reserve(points.size());
  in_pieces(points, directions, [&](const NetworkInputs& inputs) {
    const std::vector<float> all = backend_.network().activations(inputs, layer);
    for (std::size_t i = neuron; i < all.size(); i += sizes[layer]) values.push_back(all[i]);
  });
  return values;
}

NetworkSampleArrays Sampler::network_samples(std::span<const Vec3d> points,
                                             std::span<const Vec3> directions) {
  NetworkSampleArrays all;
  in_pieces(points, directions, [&](const NetworkInputs& inputs) {
    std::ranges::copy(inputs.points, std::back_inserter(all.points));
    std::ranges::copy(inputs.directions, std::back_inserter(all.directions));
    std::ranges::copy(inputs.extra, std::back_inserter(all.extra));
  });
  return all;
}

OccupiedCells Sampler::occupied_cells() {
  const std::vector<Clearance> cells = clearance();
  OccupiedCells occupied{shape_.log2_side, shape_.cascades};
  for (int index = 0; index < shape_.cells(); ++index) {
    if (cells[index] < 0 && !shape_.is_covered(shape_.cell(index))) {
      occupied.cells.push_back(shape_.cell(index));
    }
  }
  return occupied;
}

std::vector<ErasedCell> Sampler::erase(std::span<const OccupancyCell> cells) {
  std::vector<float> thickness = backend_.read_occupancy();
  if (thickness.empty()) return {};
  std::vector<ErasedCell> erased;
  for (const OccupancyCell cell : cells) {
    float& value = thickness[checked_index(cell)];
    if (value >= 0) erased.push_back({cell, std::exchange(value, kErased)});
  }
  backend_.write_occupancy(thickness);
  return erased;
}

void Sampler::restore(std::span<const ErasedCell> cells) {
  std::vector<float> thickness = backend_.read_occupancy();
  if (thickness.empty()) return;
  for (const ErasedCell& erased : cells) thickness[checked_index(erased.cell)] = erased.thickness;
  backend_.write_occupancy(thickness);
}

OccupiedCells Sampler::erased_cells() {
  const std::vector<float> thickness = backend_.read_occupancy();
  OccupiedCells erased{shape_.log2_side, shape_.cascades};
  for (int index = 0; index < std::ssize(thickness); ++index) {
    if (thickness[index] == kErased) erased.cells.push_back(shape_.cell(index));
  }
  return erased;
}

int Sampler::checked_index(OccupancyCell cell) const {
  const auto [x, y, z] = cell.at;
  if (std::min({cell.cascade, x, y, z}) < 0 || cell.cascade >= shape_.cascades ||
      std::max({x, y, z}) >= shape_.side()) {
    fail("the model has no cell ({}, {}, {}) in cascade {}", x, y, z, cell.cascade);
  }
  return shape_.index(cell);
}

}  // namespace hashlight
