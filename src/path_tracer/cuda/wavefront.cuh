// The forward and backward passes as waves of paths, after Laine, Karras and Aila, "Megakernels
// Considered Harmful: Wavefront Path Tracing on GPUs", 2013.
#pragma once

#include "path_tracer/cuda/wave.cuh"

namespace hashlight::tracing {

/// The stream and the memory for one wave at a time.
class WaveTrack {
 public:
  cuda::Queue queue;

  /// A wave's pointers, with room for so many paths.
  Wave lay_out(std::size_t room);
  void run(const Forward& job, const Wave& wave);
  void run(const Backward& job, Wave wave);

 private:
  template <typename Pass>
  void follow(const Pass& job, Wave wave);

  cuda::Buffer<QueueSizes> sizes_;
  cuda::Buffer<Segment> segments_;
  cuda::Buffer<QueuedPath> paths_;
  cuda::Buffer<Hit> hits_;
  cuda::Buffer<QueuedLight> lights_;
  cuda::Buffer<Texel> results_, replayed_;
  cuda::Buffer<std::uint32_t> lit_;
};

/// Its memory has a bound that no number of samples or bounces raises. No result depends on the
/// size of a wave.
class Wavefront {
 public:
  /// Its jobs take their turn in `queue`, and add the rays that they trace to `rays`.
  Wavefront(cuda::Queue& queue, unsigned long long* rays) : queue_(queue), rays_(rays) {}

  /// `Pass` is `Forward` or `Backward`.
  template <typename Pass>
  void run(const Pass& job, std::uint32_t items);

 private:
  void make_room(std::size_t paths);

  cuda::Queue& queue_;
  unsigned long long* rays_;
  std::size_t room_ = 0;  ///< For the paths of a wave.
  /// Each kernel ends with a few slow rays, and another wave fills the GPU meanwhile.
  WaveTrack tracks_[2];
  cuda::Event turn_;
};

}  // namespace hashlight::tracing
