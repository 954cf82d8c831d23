#include "nerf/model/backend_network.h"

#include <algorithm>

#include "core/fail.h"

namespace hashlight {

void check_points(std::span<const Vec3> points) {
  const auto outside = std::ranges::find_if_not(points, is_in_unit_cube);
  if (outside == points.end()) return;
  fail("point {} is outside the unit cube, at ({}, {}, {}); scale or clamp the points",
       outside - points.begin(), outside->x, outside->y, outside->z);
}

namespace {

void check_count(const char* what, std::size_t given, std::size_t needed) {
  if (given != needed) fail("network: got {} {}, but the points need {}", given, what, needed);
}

}  // namespace

BackendNetwork::BackendNetwork(const Config& config, int extent)
    : config_(config), layout_(config, extent) {
  config_.grid.per_level_scale = layout_.per_level_scale;
}

std::vector<int> BackendNetwork::layer_sizes() const {
  std::vector<int> sizes{layout_.grid_features()};
  for (const MatrixLayout& matrix : layout_.density) sizes.push_back(matrix.outputs);
  for (const MatrixLayout& matrix : layout_.color) sizes.push_back(matrix.outputs);
  sizes.back() = 3;
  return sizes;
}

std::vector<RawSample> BackendNetwork::infer(const NetworkInputs& inputs) {
  return outputs(inputs, WeightSet::kAveraged);
}

std::vector<float> BackendNetwork::infer_density(std::span<const Vec3> points) {
  check_points(points);
  return log_densities(points, WeightSet::kAveraged);
}

std::vector<float> BackendNetwork::activations(const NetworkInputs& inputs, int layer) {
  const std::size_t layers = layer_sizes().size();
  if (layer < 0 || layer >= static_cast<int>(layers)) {
    fail("network: there is no layer {}; the last is {}", layer, layers - 1);
  }
  check(inputs);
  const NetworkInputs needed =
      layer > density_layer() ? inputs : NetworkInputs{inputs.points, {}, {}};
  return evaluate(needed, layer, WeightSet::kAveraged);
}

std::vector<RawSample> BackendNetwork::forward(const NetworkInputs& inputs) {
  return outputs(inputs, WeightSet::kLatest);
}

InputGradients BackendNetwork::backward(const NetworkInputs& inputs,
                                        std::span<const RawSample> d_outputs) {
  check(inputs);
  check_count("gradients", d_outputs.size(), inputs.points.size());
  Backpropagated result = backpropagate(inputs, d_outputs);
  InputGradients gradients{std::move(result.d_points), {}, {}};
  for (std::size_t i = 0; i < inputs.points.size(); ++i) {
    const float* d_view = &result.d_views[i * layout_.view_size()];
    gradients.directions.push_back(harmonics_backward(inputs.directions[i], d_view));
    std::copy_n(d_view + kHarmonics, layout_.extra_inputs, std::back_inserter(gradients.extra));
  }
  return gradients;
}

std::vector<float> BackendNetwork::density_forward(std::span<const Vec3> points) {
  check_points(points);
  return log_densities(points, WeightSet::kLatest);
}

std::vector<Vec3> BackendNetwork::density_backward(std::span<const Vec3> points,
                                                   std::span<const float> d_log_densities) {
  check_points(points);
  check_count("gradients", d_log_densities.size(), points.size());
  std::vector<RawSample> d_outputs(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) d_outputs[i].log_density = d_log_densities[i];
  return backpropagate({points, {}, {}}, d_outputs).d_points;
}

void BackendNetwork::check(const NetworkInputs& inputs) const {
  check_points(inputs.points);
  check_count("directions", inputs.directions.size(), inputs.points.size());
  check_count("extra inputs", inputs.extra.size(), inputs.points.size() * layout_.extra_inputs);
}

std::vector<float> BackendNetwork::log_densities(std::span<const Vec3> points, WeightSet set) {
  const std::vector<float> all = evaluate({points, {}, {}}, density_layer(), set);
  std::vector<float> first(points.size());
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = all[i * kDensityOutputs];
  return first;
}

std::vector<RawSample> BackendNetwork::outputs(const NetworkInputs& inputs, WeightSet set) {
  check(inputs);
  const int last_layer = density_layer() + static_cast<int>(layout_.color.size());
  const std::vector<float> colors = evaluate(inputs, last_layer, set);
  const std::vector<float> densities = log_densities(inputs.points, set);
  std::vector<RawSample> samples(densities.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = {{colors[3 * i], colors[3 * i + 1], colors[3 * i + 2]}, densities[i]};
  }
  return samples;
}

}  // namespace hashlight
