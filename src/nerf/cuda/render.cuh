#pragma once

#include "device/cuda/interop.cuh"
#include "device/launch_pacer.h"
#include "nerf/cuda/occupancy.cuh"
#include "nerf/model/frame.h"

namespace hashlight::cuda {

/// A pixel's ray at its first occupied step.
struct PixelRay {
  RayPath path;
  PathCursor cursor;
  int pixel;
};

class Renderer {
 public:
  explicit Renderer(Queue& queue) : queue_(queue) {}

  /// The bytes that a frame of this size would allocate.
  std::size_t growth_for(const Intrinsics& frame) const;
  /// Returns the samples evaluated.
  std::int64_t render(const FramePlan& plan, Weights& weights, const Occupancy& occupancy);
  FrameView frame() const { return {pixels_.data(), width_, height_, depths_.data()}; }
  Picture read() const;

  struct Counters {
    int rays, claimed;
  };

 private:
  /// A launch shades a band of rows. The largest bounds the list of rays.
  static constexpr int kMinBandPixels = 1 << 16, kMaxBandPixels = 1 << 22;

  Queue& queue_;
  LaunchPacer pacer_{kMinBandPixels, kMaxBandPixels};
  int width_ = 0, height_ = 0;
  Buffer<Rgba> pixels_;
  Buffer<float> depths_;  ///< Of the surface that the first pass met, in the model's units.
  Buffer<PixelRay> rays_;
  Buffer<Counters> counters_{1};
  Buffer<unsigned long long> samples_{1};
};

}  // namespace hashlight::cuda
