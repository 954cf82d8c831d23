#pragma once

#include "device/cuda/runtime.cuh"
#include "splats/model/regrowth.h"

namespace hashlight::splats::gpu {

/// What training keeps about each splat on the GPU, and the kernels that change splats.
class Optimizer {
 public:
  /// `splats` is in device memory, and has room for `capacity`.
  Optimizer(cuda::Queue& queue, Splat* splats, int capacity);

  const cuda::Buffer<FootprintGradient>& gradients() const { return gradients_; }
  /// Uses up the gradients, and leaves them zero.
  void update(const SplatView& view, const UpdatePlan& plan, const Footprint* footprints,
              int count);
  void take_usage(std::span<Usage> usage);
  void regrow(const Regrowth& regrowth);

 private:
  cuda::Queue& queue_;
  cuda::Buffer<Moments> first_moments_, second_moments_;
  cuda::Buffer<Usage> usage_;
  cuda::Buffer<FootprintGradient> gradients_;
  cuda::Buffer<Transfer> transfers_;
  TrainingArrays arrays_;
};

}  // namespace hashlight::splats::gpu
