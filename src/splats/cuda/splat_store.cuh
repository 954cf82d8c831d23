#pragma once

#include <span>
#include <vector>

#include "hashlight/splats.h"
#include "splats/cuda/striped.cuh"

namespace hashlight::splats::gpu {

/// Shapes lie apart from colours, since a picture needs the colours of only the splats it shows.
struct SplatArrays {
  Striped<SplatShape> shapes;
  Striped<SplatColors> colors;

  __device__ Splat load(int index) const { return {shapes.load(index), colors.load(index)}; }
  __device__ void store(int index, const Splat& splat) const {
    shapes.store(index, splat.shape);
    colors.store(index, splat.colors);
  }
};

/// Splats in device memory.
class SplatStore {
 public:
  SplatArrays arrays() const {
    return {Striped<SplatShape>(shapes_), Striped<SplatColors>(colors_)};
  }

  /// Loses the splats if it has to grow.
  void reserve(std::size_t capacity);
  void upload(cuda::Queue& queue, std::span<const Splat> splats);
  std::vector<Splat> download(cuda::Queue& queue, int count) const;
  /// `to` must have room for them.
  void copy(cuda::Queue& queue, int count, SplatStore& to) const;

 private:
  cuda::Buffer<uint4> shapes_, colors_;
};

}  // namespace hashlight::splats::gpu
