// The hash grid on a caller's table. Unlike training's, it is in single precision.
#pragma once

#include "device/cuda/runtime.cuh"
#include "nerf/parts/passes.h"

namespace hashlight::cuda {

/// As `Passes` has them.
void encode(Queue& queue, const NetworkLayout& layout, const GridPass& pass, float* features);
void encode_backward(Queue& queue, const NetworkLayout& layout, const GridPass& pass,
                     const float* d_features, const HashGridGradients& gradients);

/// A value's place in an array that has `width` of them for each sample.
struct Place {
  std::size_t index, sample;
  int column;

  /// The calling thread's.
  __device__ explicit Place(int width)
      : index(std::size_t{blockIdx.x} * blockDim.x + threadIdx.x),
        sample(index / width),
        column(static_cast<int>(index % width)) {}
};

}  // namespace hashlight::cuda
