#pragma once

#include <array>
#include <cstdint>

#include "nerf/cpu/network.h"
#include "nerf/model/march.h"

namespace hashlight::cpu {

struct TraceSettings {
  Marcher marcher;
  WeightSet weights;
  float min_transmittance;
  int max_samples;  ///< Of one ray.
};

/// Marches rays, evaluates their samples and composites them, for training and rendering alike.
///
/// Many rays are in flight, and each puts only a few samples into a block before it learns whether
/// it has become opaque. So blocks are full, yet few hidden samples are evaluated, or even marched.
/// `Rays` says what to trace, and hears the results:
///
///     int count() const;
///     RayPath path(int ray) const;
///     const float* extra(int ray) const;
///     Interval interval(int step) const;
///     void add_sample(int ray, int step, const PathSample&, const CompositedSample&);
///     void finish(int ray, const Segment& total);
template <typename Rays>
class Tracer {
 public:
  Tracer(Network& network, int worker, const TraceSettings& settings, Rays& rays)
      : evaluator_(network.evaluator(worker)),
        weights_(network.parameters().weights(settings.weights)),
        hdr_(network.hdr()),
        settings_(settings),
        rays_(rays) {}

  /// Traces all the rays, and returns the samples evaluated.
  std::int64_t run() {
    std::int64_t evaluated = 0;
    with_simd([&](auto /*lanes*/) {
      while (const int count = fill_block()) {
        evaluator_.forward(weights_, Outputs::kAll);
        composite_block(count);
        retire_flights();
        evaluated += count;
      }
    });
    return evaluated;
  }

 private:
  /// The samples that a ray puts into a block, until too few rays are left to fill it so.
  static constexpr int kRun = 2;

  /// A ray that has samples left to take.
  struct Flight {
    int ray = 0;
    RayPath path;
    PathCursor cursor;  ///< At the next sample.
    int samples_left = 0;
    Segment total;
  };

  struct Slot {
    Flight* flight;
    int step;
    PathSample sample;
  };

  bool has_samples(const Flight& flight) const {
    return flight.cursor.step < flight.path.end && flight.samples_left > 0;
  }
  bool is_opaque(const Flight& flight) const {
    return flight.total.transmittance < settings_.min_transmittance;
  }

  /// Starts the next ray that has a sample, if one is left.
  bool launch() {
    while (next_ray_ < rays_.count()) {
      const int ray = next_ray_++;
      const RayPath path = rays_.path(ray);
      if (PathCursor cursor; settings_.marcher.seek(path, cursor)) {
        flights_[flying_++] = {ray, path, cursor, settings_.max_samples, {}};
        return true;
      }
      rays_.finish(ray, {});
    }
    return false;
  }

  /// Returns the slots filled, which is 0 only when all rays are done.
  int fill_block() {
    const bool last_rays = next_ray_ == rays_.count() && flying_ > 0;
    const int run = last_rays ? greater(kRun, kBlockSize / flying_) : kRun;
    int count = 0;
    for (int i = 0; count < kBlockSize && (i < flying_ || launch()); ++i) {
      Flight& flight = flights_[i];
      const int end = lesser(count + run, kBlockSize);
      for (; count < end && has_samples(flight); ++count) {
        const int step = flight.cursor.step++;
        slots_[count] = {&flight, step, settings_.marcher.sample(flight.path, step)};
        evaluator_.points.set(count, slots_[count].sample.point);
        evaluator_.directions.set(count, flight.path.ray.direction);
        evaluator_.set_extra(count, rays_.extra(flight.ray));
        settings_.marcher.seek(flight.path, flight.cursor);
        --flight.samples_left;
      }
    }
    return count;
  }

  void composite_block(int count) {
    for (int i = 0; i < count; ++i) {
      const auto& [flight, step, sample] = slots_[i];
      if (is_opaque(*flight)) continue;
      const auto shaded = ShadedSample::from(evaluator_.output(i), sample.length, hdr_);
      const Segment own = Segment::of(shaded, rays_.interval(step));
      const float weight = flight->total.transmittance * own.opacity();
      flight->total = flight->total.then(own);
      rays_.add_sample(flight->ray, step, sample, {shaded, flight->total, weight});
    }
  }

  void retire_flights() {
    for (int i = flying_ - 1; i >= 0; --i) {
      if (has_samples(flights_[i]) && !is_opaque(flights_[i])) continue;
      rays_.finish(flights_[i].ray, flights_[i].total);
      flights_[i] = flights_[--flying_];
    }
  }

  Evaluator& evaluator_;
  const float* weights_;
  bool hdr_;
  TraceSettings settings_;
  Rays& rays_;

  int next_ray_ = 0;
  int flying_ = 0;
  std::array<Flight, kBlockSize> flights_;
  std::array<Slot, kBlockSize> slots_;
};

}  // namespace hashlight::cpu
