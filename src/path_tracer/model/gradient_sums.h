// An array of gradients that all threads add to.
#pragma once

#include "path_tracer/model/texture.h"

namespace hashlight::tracing {

/// Nearly every path adds to the few sums of constants and tiny textures. Those come first, and
/// have many copies behind the array, so that threads seldom collide and sums stay small enough for
/// floats.
struct GradientSums {
  static constexpr std::uint32_t kBusy = 1024, kCopies = 128;

  Texel* sums = nullptr;
  std::uint32_t size = 0;

  HL_HOST_DEVICE std::uint32_t busy() const { return lesser(size, kBusy); }
  HL_HOST_DEVICE std::uint32_t size_with_copies() const { return size + kCopies * busy(); }

  /// `item` is that of the caller's job.
  HL_HOST_DEVICE void add(std::uint32_t item, std::uint32_t place, Vec3 value) const {
    if (value == Vec3{} || !is_finite(value)) return;
    Texel& sum = sums[place < kBusy ? size + item % kCopies * busy() + place : place];
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
    atomicAdd(reinterpret_cast<float4*>(&sum), make_float4(value.x, value.y, value.z, 0));
#else
    add_atomically(sum.rgb.x, value.x);
    add_atomically(sum.rgb.y, value.y);
    add_atomically(sum.rgb.z, value.z);
#endif
  }

  /// Passes the gradient of a map's value at `uv` on to its texels, or else to its factor.
  HL_HOST_DEVICE void add(std::uint32_t item, const Map& map, Uv<float> uv, Vec3 value) const {
    if (value == Vec3{}) return;
    if (!map.has_texture()) return add(item, map.first, value);
    map.each_tap(uv, [&](std::uint32_t place, float weight) {
      add(item, place, value * map.factor * weight);
    });
  }

 private:
  HL_HOST_DEVICE static void add_atomically([[maybe_unused]] float& sum,
                                            [[maybe_unused]] float value) {
#ifdef __CUDA_ARCH__
    atomicAdd(&sum, value);
#elif !defined(__CUDACC__)
#pragma omp atomic
    sum += value;
#endif
  }
};

/// Gives one of the busy sums the total of its copies.
struct FoldCopies {
  GradientSums gradients;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t place) const {
    Vec3 total;
    for (std::uint32_t copy = 0; copy < GradientSums::kCopies; ++copy) {
      total += gradients.sums[gradients.size + copy * gradients.busy() + place].rgb;
    }
    gradients.sums[place] = {total};
    return 0;
  }
};

}  // namespace hashlight::tracing
