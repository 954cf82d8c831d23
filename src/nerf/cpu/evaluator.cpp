#include "nerf/cpu/evaluator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "nerf/cpu/encoding.h"

namespace hashlight::cpu {
namespace {

std::vector<Layer> lay_out_layers(const NetworkLayout& layout) {
  std::vector<Layer> layers;
  int row = 0;
  for (const auto* mlp : {&layout.density, &layout.color}) {
    for (const MatrixLayout& matrix : *mlp) {
      layers.push_back({.offset = matrix.offset,
                        .stride = matrix.inputs,
                        .inputs = matrix.inputs,
                        .outputs = matrix.outputs,
                        .in_row = row,
                        .out_row = row + matrix.inputs,
                        .rectified_input = &matrix != &mlp->front(),
                        .rectified_output = &matrix != &mlp->back()});
      row += matrix.inputs;
    }
  }
  // Inputs that are always zero and outputs that nothing reads need no arithmetic.
  layers.front().inputs = round_up(layout.grid_features(), kRowTile);
  layers.back().outputs = round_up(3, kRowTile);
  return layers;
}

}  // namespace

Evaluator::Evaluator(const NetworkLayout& layout)
    : layout_(layout),
      layers_(lay_out_layers(layout)),
      density_row_(density_layers().back().out_row),
      rows_(layers_.back().out_row + layers_.back().outputs),
      d_rows_(rows_.size()),
      d_matrices_(layout.grid_offset) {
  for (int i = kHarmonics + layout.extra_inputs; i < layout.view_size(); ++i) {
    std::ranges::fill(rows_[view_row() + i].values, 1.0F);
  }
}

void Evaluator::take(const NetworkSamples& samples, std::size_t first, int count) {
  for (int slot = 0; slot < count; ++slot) {
    const std::size_t i = first + slot;
    points.set(slot, samples.points[i]);
    if (samples.directions.empty()) continue;
    directions.set(slot, samples.directions[i]);
    set_extra(slot, samples.extra.data() + i * layout_.extra_inputs);
  }
}

void Evaluator::forward(const float* weights, Outputs outputs) {
  Row* features = rows_.data();
  for (const GridLevel& level : layout_.levels) {
    gather(level, layout_.features, weights + layout_.grid_offset, points, features);
    features += layout_.features;
  }
  for (const Layer& layer : density_layers()) layer_forward(layer, weights, rows_.data());
  if (outputs == Outputs::kDensity) return;
  encode_directions();
  for (const Layer& layer : color_layers()) layer_forward(layer, weights, rows_.data());
}

void Evaluator::encode_directions() {
  with_simd([&](auto /*lanes*/) {
    const Row3 from = directions;  // A copy cannot overlap the rows, so the loop runs on vectors.
    Row* const to = &rows_[view_row()];
    for (int slot = 0; slot < kBlockSize; ++slot) {
      float values[kHarmonics];
      harmonics(from.x[slot], from.y[slot], from.z[slot], values);
      for (int i = 0; i < kHarmonics; ++i) to[i][slot] = values[i];
    }
  });
}

void Evaluator::backward(const float* weights, Outputs outputs,
                         std::span<const RawSample> d_outputs) {
  const auto run_backward = [&](std::span<const Layer> mlp) {
    for (std::size_t i = mlp.size(); i-- > 0;) {
      layer_backward(mlp[i], weights, rows_.data(), d_rows_.data(), d_matrices_.data());
    }
  };
  const auto count = static_cast<int>(d_outputs.size());
  Row* const d_density = &d_rows_[density_row_];
  if (outputs == Outputs::kAll) {
    Row3 d_color;
    for (int slot = 0; slot < count; ++slot) d_color.set(slot, d_outputs[slot].color);
    std::ranges::copy(std::array{d_color.x, d_color.y, d_color.z},
                      &d_rows_[layers_.back().out_row]);
    run_backward(color_layers());
  } else {
    std::fill_n(d_density, kDensityOutputs, Row{});
  }
  for (int slot = 0; slot < count; ++slot) d_density[0][slot] += d_outputs[slot].log_density;
  run_backward(density_layers());
}

void Evaluator::move_matrix_gradients(float* d_weights) {
  for (float& gradient : d_matrices_) *d_weights++ += std::exchange(gradient, 0.0F);
}

}  // namespace hashlight::cpu
