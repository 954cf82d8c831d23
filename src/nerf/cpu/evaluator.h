#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "nerf/cpu/mlp.h"
#include "nerf/model/composite.h"
#include "nerf/model/layout.h"

namespace hashlight::cpu {

/// How far a pass goes.
enum class Outputs : std::uint8_t { kDensity, kAll };

/// Runs the network on one block of samples at a time, on one thread. A pass always computes the
/// whole block: slots that were not set hold earlier samples, and get no gradient.
class Evaluator {
 public:
  explicit Evaluator(const NetworkLayout& layout);

  Row3 points;      ///< In the unit cube.
  Row3 directions;  ///< Only for `Outputs::kAll`.
  void set_extra(int slot, const float* extra) {
    for (int i = 0; i < layout_.extra_inputs; ++i)
      rows_[view_row() + kHarmonics + i][slot] = extra[i];
  }

  /// Fills the first `count` slots with the samples from `first` on, which may be only points.
  void take(const NetworkSamples& samples, std::size_t first, int count);

  void forward(const float* weights, Outputs outputs);
  /// The rows of a layer, as `BackendNetwork` numbers them.
  const Row* activations(int layer) const {
    return &rows_[layer == 0 ? 0 : layers_[layer - 1].out_row];
  }
  float log_density(int slot) const { return rows_[density_row_][slot]; }
  RawSample output(int slot) const {
    const Row* color = &rows_[layers_.back().out_row];
    return {{color[0][slot], color[1][slot], color[2][slot]}, log_density(slot)};
  }

  /// Follows `forward`, with the gradients of its first slots. Stops at the grid's features, and
  /// keeps the matrices' gradient until `move_matrix_gradients` is called.
  void backward(const float* weights, Outputs outputs, std::span<const RawSample> d_outputs);
  std::span<const Row> d_features() const {
    return std::span(d_rows_).first(layout_.grid_features());
  }
  const Row* d_view() const { return &d_rows_[view_row()]; }
  /// Adds the matrices' gradient to `d_weights`, and forgets it.
  void move_matrix_gradients(float* d_weights);

 private:
  int view_row() const { return density_row_ + kDensityOutputs; }
  std::span<const Layer> density_layers() const {
    return std::span(layers_).first(layout_.density.size());
  }
  std::span<const Layer> color_layers() const {
    return std::span(layers_).last(layout_.color.size());
  }
  void encode_directions();

  const NetworkLayout& layout_;
  std::vector<Layer> layers_;
  int density_row_;
  /// Each layer in turn. The view follows the density outputs, as the colour network reads them.
  std::vector<Row> rows_, d_rows_;
  std::vector<float> d_matrices_;
};

}  // namespace hashlight::cpu
