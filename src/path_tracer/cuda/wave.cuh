// A wave is the paths of a run of pixels, which all take a bounce before any takes the next. Two
// kernels alternate on it, one that shades and one that traces, and hand over rays in queues.
#pragma once

#include "path_tracer/cuda/launch.cuh"

namespace hashlight::tracing {

inline constexpr std::uint32_t kNoPlace = UINT32_MAX;

/// What the shading of one bounce has queued, and how much of that tracing has taken.
struct alignas(8) QueueSizes {
  std::uint32_t paths, shadows;
  std::uint32_t paths_taken, shadows_taken;
};

struct alignas(16) QueuedPath {
  PathState state;
  std::uint32_t path = 0;  ///< Its number in the wave.
};

struct alignas(16) QueuedLight {
  Vec3 radiance;
  std::uint32_t path = 0;
};

/// The paths that go on after a bounce.
struct PathQueue {
  Segment* segments = nullptr;
  QueuedPath* paths = nullptr;
};

/// A wave at one of its bounces. A pixel's samples are neighbours in it.
struct Wave {
  std::uint32_t first_item = 0, samples = 0, paths = 0;
  int bounce = 0;
  QueueSizes* sizes = nullptr;  ///< For each bounce.

  PathQueue arriving, leaving;
  Hit* hits = nullptr;  ///< Shading reads those of `arriving`; tracing writes those of `leaving`.
  Segment* shadow_segments = nullptr;
  QueuedLight* shadow_lights = nullptr;

  // These have an entry for each path. Only the backward pass has the last two.
  Texel* results = nullptr;
  std::uint32_t* lit = nullptr;   ///< A bit for each bounce whose shadow ray was clear.
  const Texel* totals = nullptr;  ///< In a replay, the results of the first time.

  unsigned long long* rays = nullptr;

  __device__ std::uint32_t item_of(std::uint32_t path) const { return first_item + path / samples; }
};

// A queue's entry is read once, so these two keep it from pushing the scene out of the cache.
template <typename T>
__device__ T read_once(const T& entry) {
  static_assert(alignof(T) == sizeof(uint4));
  uint4 words[sizeof(T) / sizeof(uint4)];
  for (int i = 0; i < sizeof(T) / sizeof(uint4); ++i) {
    words[i] = __ldcs(reinterpret_cast<const uint4*>(&entry) + i);
  }
  T value;
  memcpy(&value, words, sizeof value);
  return value;
}

template <typename T>
__device__ void write_once(T& entry, const T& value) {
  static_assert(alignof(T) == sizeof(uint4));
  uint4 words[sizeof(T) / sizeof(uint4)];
  memcpy(words, &value, sizeof value);
  for (int i = 0; i < sizeof(T) / sizeof(uint4); ++i) {
    __stcs(reinterpret_cast<uint4*>(&entry) + i, words[i]);
  }
}

/// How many of the warp's threads in `lanes` come before this one.
__device__ inline std::uint32_t rank_in(unsigned lanes) {
  return __popc(lanes & ((1U << threadIdx.x % 32) - 1));
}

/// Takes each arriving path through its hit. At bounce 0, it first starts the paths and finds
/// those.
void shade(cuda::Queue& queue, const Forward& job, const Wave& wave);
void shade(cuda::Queue& queue, const Backward& job, const Wave& wave);
/// Finds the hits of the leaving paths, and gives paths the light of their clear shadow rays.
void trace(cuda::Queue& queue, const SceneView& scene, const Wave& wave);

}  // namespace hashlight::tracing
