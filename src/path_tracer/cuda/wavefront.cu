#include <utility>

#include "path_tracer/cuda/wavefront.cuh"

namespace hashlight::tracing {
namespace {

constexpr std::size_t kLeastPaths = 1 << 12, kMostPaths = 1 << 22;  ///< In a wave.
constexpr std::size_t kPathBytes = 3 * sizeof(Segment) + 2 * sizeof(QueuedPath) + sizeof(Hit) +
                                   sizeof(QueuedLight) + sizeof(Texel);

/// Adds the results of one of a wave's pixels to the frame.
struct AddResults {
  Forward job;
  Wave wave;

  __device__ std::uint32_t operator()(std::uint32_t item) const {
    const Texel* const results = wave.results + item * wave.samples;
    job.add_samples(wave.first_item + item,
                    [&](int sample) { return results[sample - job.plan.first_sample]; });
    return 0;
  }
};

}  // namespace

Wave WaveTrack::lay_out(std::size_t room) {
  sizes_.reserve(kMaxBounces + 1);
  segments_.reserve(3 * room);
  paths_.reserve(2 * room);
  hits_.reserve(room);
  lights_.reserve(room);
  results_.reserve(room);
  return {.sizes = sizes_.data(),
          .arriving = {segments_.data(), paths_.data()},
          .leaving = {segments_.data() + room, paths_.data() + room},
          .hits = hits_.data(),
          .shadow_segments = segments_.data() + 2 * room,
          .shadow_lights = lights_.data(),
          .results = results_.data()};
}

template <typename Pass>
void WaveTrack::follow(const Pass& job, Wave wave) {
  queue.clear(sizes_.data(), sizes_.size());
  shade(queue, job, wave);
  while (wave.bounce < job.plan.options.bounces) {
    trace(queue, job.plan.scene, wave);
    std::swap(wave.arriving, wave.leaving);
    ++wave.bounce;
    shade(queue, job, wave);
  }
}

void WaveTrack::run(const Forward& job, const Wave& wave) {
  follow(job, wave);
  launch(queue, AddResults{job, wave}, wave.paths / wave.samples, wave.rays);
}

void WaveTrack::run(const Backward& job, Wave wave) {
  replayed_.reserve(results_.size());
  lit_.reserve(results_.size());
  wave.lit = lit_.data();
  queue.clear(wave.lit, wave.paths);
  follow(job, wave);
  wave.totals = std::exchange(wave.results, replayed_.data());
  follow(job, wave);
}

void Wavefront::make_room(std::size_t paths) {
  const std::size_t wanted = clamp(paths, kLeastPaths, kMostPaths);
  if (wanted <= room_) return;
  // The tracks take a quarter of the memory that is left, so that the scene can still grow.
  const std::size_t affordable = cuda::memory_room() / 4 / std::size(tracks_) / kPathBytes;
  room_ = clamp(affordable, greater(room_, kLeastPaths), wanted);
}

template <typename Pass>
void Wavefront::run(const Pass& job, std::uint32_t items) {
  const auto samples = static_cast<std::uint32_t>(job.plan.end_sample - job.plan.first_sample);
  make_room(divide_up(std::size_t{items}, std::size(tracks_)) * samples);
  const auto at_once = static_cast<std::uint32_t>(room_ / samples);
  queue_.record(turn_);
  for (WaveTrack& track : tracks_) track.queue.wait_for(turn_);
  for (std::uint32_t first = 0; first < items; first += at_once) {
    WaveTrack& track = tracks_[first / at_once % std::size(tracks_)];
    Wave wave = track.lay_out(room_);
    wave.first_item = first;
    wave.samples = samples;
    wave.paths = lesser(at_once, items - first) * samples;
    wave.rays = rays_;
    track.run(job, wave);
  }
  for (WaveTrack& track : tracks_) {
    track.queue.record(turn_);
    queue_.wait_for(turn_);
  }
}

template void Wavefront::run(const Forward&, std::uint32_t);
template void Wavefront::run(const Backward&, std::uint32_t);

}  // namespace hashlight::tracing
