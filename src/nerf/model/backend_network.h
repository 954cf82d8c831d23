#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "hashlight/nerf_network.h"
#include "nerf/model/composite.h"
#include "nerf/model/layout.h"

namespace hashlight {

/// Samples in host memory.
using NetworkInputs = NetworkSamples;

/// Throws unless all are in the unit cube.
void check_points(std::span<const Vec3> points);

struct InputGradients {
  std::vector<Vec3> points, directions;
  std::vector<float> extra;
};

enum class WeightSet : std::uint8_t { kAveraged, kLatest };

/// The function that a model learns: point → hash grid → density MLP; its outputs, the direction's
/// harmonics and the extra inputs → colour MLP. This class evaluates it at given samples. Training
/// and rendering run the same backend code on the samples that they march.
///
/// Layer 0 is the grid's features, and each matrix adds a layer. Inference and `activations` use
/// the averaged weights, as rendering does; the other passes use the latest ones, as training does.
class BackendNetwork {
 public:
  BackendNetwork(const Config& config, int extent);
  BackendNetwork(const BackendNetwork&) = delete;
  BackendNetwork& operator=(const BackendNetwork&) = delete;
  virtual ~BackendNetwork() = default;

  const NetworkLayout& layout() const { return layout_; }
  /// Without padding: the last is 3.
  std::vector<int> layer_sizes() const;
  /// The layer of the density network's outputs.
  int density_layer() const { return static_cast<int>(layout_.density.size()); }
  /// The config as JSON, with the per-level scale filled in.
  std::string hyperparameters() const;

  std::vector<RawSample> infer(const NetworkInputs& inputs);
  /// The log densities, without running the colour network.
  std::vector<float> infer_density(std::span<const Vec3> points);
  /// [n × layer_sizes()[layer]]
  std::vector<float> activations(const NetworkInputs& inputs, int layer);

  std::vector<RawSample> forward(const NetworkInputs& inputs);
  /// Adds to `weight_gradients()`, and returns the gradient of the inputs.
  InputGradients backward(const NetworkInputs& inputs, std::span<const RawSample> d_outputs);

  /// The log densities, without running the colour network.
  std::vector<float> density_forward(std::span<const Vec3> points);
  /// Adds to `weight_gradients()`, and returns the gradient of the points.
  std::vector<Vec3> density_backward(std::span<const Vec3> points,
                                     std::span<const float> d_log_densities);

  /// The sum of all backward passes since the last update, in `layout()`'s order.
  virtual std::vector<float> weight_gradients() = 0;

 protected:
  /// What a backend's backward pass returns.
  struct Backpropagated {
    std::vector<Vec3> d_points;
    std::vector<float> d_views;  ///< [n × view_size], if there were directions.
  };

  /// Returns [n × layer_sizes()[layer]]. Up to `density_layer()` only the points are given.
  virtual std::vector<float> evaluate(const NetworkInputs& inputs, int layer, WeightSet set) = 0;
  /// Skips the colour network if there are no directions.
  virtual Backpropagated backpropagate(const NetworkInputs& inputs,
                                       std::span<const RawSample> d_outputs) = 0;

 private:
  void check(const NetworkInputs& inputs) const;
  std::vector<float> log_densities(std::span<const Vec3> points, WeightSet set);
  std::vector<RawSample> outputs(const NetworkInputs& inputs, WeightSet set);

  Config config_;
  NetworkLayout layout_;
};

}  // namespace hashlight
