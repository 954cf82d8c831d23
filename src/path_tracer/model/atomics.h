// Changes to memory that other threads change too.
#pragma once

#include <atomic>
#include <cstdint>

#include "hashlight/linear_image.h"

namespace hashlight::tracing {

HL_HOST_DEVICE void add_atomically(float& sum, float value) {
#ifdef __CUDA_ARCH__
  atomicAdd(&sum, value);
#else
  std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
#endif
}

HL_HOST_DEVICE void add_atomically(Texel& sum, Vec3 value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900 && CUDART_VERSION >= 12010
  atomicAdd(reinterpret_cast<float4*>(&sum), make_float4(value.x, value.y, value.z, 0));
#else
  add_atomically(sum.rgb.x, value.x);
  add_atomically(sum.rgb.y, value.y);
  add_atomically(sum.rgb.z, value.z);
#endif
}

/// Sets `owner` to `name` if it is 0, and returns whether it then is `name`.
HL_HOST_DEVICE bool claim(std::uint32_t& owner, std::uint32_t name) {
#ifdef __CUDA_ARCH__
  std::uint32_t before = owner;  // A cached value will do, since it changes only from 0.
  if (before == 0) before = atomicCAS(&owner, 0, name);
#else
  const std::atomic_ref shared(owner);
  std::uint32_t before = shared.load(std::memory_order_relaxed);
  if (before == 0) shared.compare_exchange_strong(before, name, std::memory_order_relaxed);
#endif
  return before == 0 || before == name;
}

}  // namespace hashlight::tracing
