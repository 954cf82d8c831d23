#pragma once

#include "nerf/cuda/weights.cuh"

namespace hashlight::cuda {

/// What a sample is taught.
struct TrainedOutput {
  Half4 gradient;  ///< Of red, green, blue and log density, times `kGradientScale`.
  Vec3 direction;
  int source;  ///< Locates its extra inputs.

  __device__ static TrainedOutput of(RawSample d, Vec3 direction, int source) {
    d = d * kGradientScale;
    return {Half4::of(d.color.x, d.color.y, d.color.z, d.log_density), direction, source};
  }
};

/// The samples of a backward pass. All pointers are to device memory.
struct TrainedSamples {
  TrainedPoint* points = nullptr;    ///< [capacity]
  TrainedOutput* outputs = nullptr;  ///< [capacity]
  int* count = nullptr;              ///< No more than `capacity` are used.
  int capacity = 0;
  const Half4* features = nullptr;  ///< [row × feature_quarters]
};

/// The `Half4`s in a stored row of features, or of their gradients.
int feature_quarters(const NetworkLayout& layout);

struct BackwardOutputs {
  Half4* d_features = nullptr;  ///< [capacity × feature_quarters]
  Half4* d_views = nullptr;     ///< [capacity × kViewQuarters], or null.
};
inline constexpr int kViewQuarters = (kHarmonics + kMaxExtraInputs) / 4;

/// Adds the samples' gradient to the matrices', and stops at the grid's features.
void backward_mlps(Queue& queue, const NetworkLayout& layout, const NetworkView& network,
                   const MatrixArrays& matrices, const TrainedSamples& samples,
                   const BackwardOutputs& outputs, bool with_color);

/// Adds the samples' gradient to all of `weights`'. `network` is a view of its latest ones.
FeatureGradients backward(Queue& queue, Weights& weights, const NetworkView& network,
                          const TrainedSamples& samples, const BackwardOutputs& outputs,
                          bool with_color = true);

}  // namespace hashlight::cuda
