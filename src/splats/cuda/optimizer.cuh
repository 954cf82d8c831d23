#pragma once

#include "splats/cuda/splat_store.cuh"
#include "splats/model/regrowth.h"

namespace hashlight::splats::gpu {

/// What training keeps about each splat on the GPU, and the kernels that change splats.
class Optimizer {
 public:
  /// It makes room for `capacity` in the store, which holds `count` splats and must outlive it.
  Optimizer(cuda::Queue& queue, SplatStore& splats, int count, int capacity);

  const cuda::Buffer<FootprintGradient>& gradients() const { return gradients_; }
  /// Uses up the gradients, and leaves them zero. A splat without tiles has none.
  void update(const SplatView& view, const UpdatePlan& plan, const Footprint* footprints,
              const int* tile_counts, int count);
  void find_urges(const DensityRules& rules, std::span<float> urges);
  void regrow(std::span<const Origin> origins);

 private:
  cuda::Queue& queue_;
  SplatStore& splats_;
  SplatStore next_splats_;  ///< Regrowing writes a second copy, and then swaps the two.
  cuda::Buffer<uint4> learning_, next_learning_;
  cuda::Buffer<FootprintGradient> gradients_;
  cuda::Buffer<float> urges_;
  cuda::Buffer<Origin> origins_;
};

}  // namespace hashlight::splats::gpu
