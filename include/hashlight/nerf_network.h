// The network of a radiance field, on its own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hashlight/hash_grid.h"

namespace hashlight {

struct NerfNetworkOptions {
  HashGridOptions grid;           ///< With 2 or 4 features a level, and up to 64 in all.
  int density_neurons = 64;       ///< 32, 64 or 128, as is `color_neurons`.
  int density_hidden_layers = 1;  ///< From 1 to 3, as is `color_hidden_layers`.
  int color_neurons = 64;
  int color_hidden_layers = 2;
  int n_extra_inputs = 0;  ///< Up to 16.

  bool operator==(const NerfNetworkOptions&) const = default;
};

/// A row-major matrix among the parameters: y = Wx, without a bias.
struct MatrixLayout {
  int outputs = 0, inputs = 0;
  std::size_t offset = 0;
};

struct NetworkSamples {
  std::span<const Vec3> points;      ///< [n], in the unit cube.
  std::span<const Vec3> directions;  ///< [n], of unit length.
  std::span<const float> extra;      ///< [n × n_extra_inputs]
};

/// Where a backward pass writes. It skips a gradient whose array is empty.
struct NetworkGradients {
  std::span<float> params;
  std::span<Vec3> points, directions;
  std::span<float> extra;
};

/// A hash grid encodes a point for the density MLP, whose first output is the log density. Its 16
/// outputs, 16 spherical harmonics of the direction and the extra inputs go into the colour MLP.
///
/// The caller keeps the parameters, in one array: the density matrices, the colour matrices, then
/// the grid's. Arrays and points are checked as by `HashGrid`. On a GPU the MLPs compute in half
/// precision, on tensor cores. Any thread may use a network, and copies are cheap.
class NerfNetwork {
 public:
  /// A sample's outputs are red, green and blue before their sigmoid, and the log density.
  static constexpr int kOutputs = 4;

  /// Throws `Error` if an option is out of range.
  explicit NerfNetwork(const NerfNetworkOptions& options = {});

  const NerfNetworkOptions& options() const { return options_; }
  const HashGrid& grid() const { return grid_; }
  std::size_t n_params() const;
  /// Where the grid's parameters start.
  std::size_t grid_offset() const;
  /// Their sides are padded to multiples of 16: features with zeros, and extra inputs with ones.
  std::vector<MatrixLayout> matrices() const;
  std::vector<float> initial_params(std::uint32_t seed) const;

  /// Writes `outputs`, which is [n × kOutputs].
  void forward(std::span<const float> params, const NetworkSamples& samples,
               std::span<float> outputs, Stream stream = {}) const;
  /// From the gradient of a loss with respect to the outputs, to those in `gradients`.
  void backward(std::span<const float> params, const NetworkSamples& samples,
                std::span<const float> d_outputs, const NetworkGradients& gradients,
                Stream stream = {}) const;

  /// The same for the log density alone, without running the colour MLP.
  void density(std::span<const float> params, std::span<const Vec3> points,
               std::span<float> log_densities, Stream stream = {}) const;
  void density_backward(std::span<const float> params, std::span<const Vec3> points,
                        std::span<const float> d_log_densities, const NetworkGradients& gradients,
                        Stream stream = {}) const;

 private:
  NerfNetworkOptions options_;
  std::shared_ptr<Processors> processors_;
  HashGrid grid_;
};

}  // namespace hashlight
