#pragma once

#include "device/cuda/interop.cuh"
#include "splats/cuda/readback.cuh"
#include "splats/model/loss.h"

namespace hashlight::splats::gpu {

/// The loss's gradient for each pixel, on the GPU.
class Loss {
 public:
  /// The target's photo is in device memory.
  void compare(cuda::Queue& queue, const cuda::FrameView& picture, const Target& target);

  /// As [channel][pixel].
  const float* gradient() const { return gradient_.data(); }
  Tally tally() const { return tally_.receive(); }

 private:
  cuda::Buffer<Quad> slopes_;
  cuda::Buffer<float> gradient_;
  Readback<Tally> tally_;
};

}  // namespace hashlight::splats::gpu
