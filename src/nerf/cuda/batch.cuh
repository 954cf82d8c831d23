// A training batch in device memory, and the stages that fill it: rays, trace, loss. Sizes that
// depend on the data stay on the device, so the host never waits for them.
#pragma once

#include "nerf/cuda/backward.cuh"
#include "nerf/model/batch.h"

namespace hashlight::cuda {

struct BatchCounters {
  BatchTotals totals;
  int marched = 0;     ///< Rays that met an occupied cell.
  int claimed = 0;     ///< Of those, how many the trace has started.
  int moved_runs = 0;  ///< The room given to lists that outgrew their first place.
};

/// A ray that met an occupied cell.
struct MarchedRay {
  RayPath path;
  int ray;
  int samples;
  int first_run;  ///< In `Batch::runs`.
};

/// A ray's samples at consecutive steps.
struct alignas(4) SampleRun {
  std::uint16_t end;    ///< The number of the sample after them.
  std::uint16_t shift;  ///< From a sample's number to its step.
};
/// The room that each ray has for runs at first.
inline constexpr int kFirstRuns = 32;

/// A sample that went through the network.
struct alignas(16) TracedSample {
  CompositedSample composited;  ///< The weight is negative if the sample is not visible.
  std::uint32_t ray : 18;
  std::uint32_t step : 14;
};
static_assert(kMaxBatchRays <= 1 << 18 && kMaxRaySteps <= 1 << 14);

/// The transmittance of a ray that is left out because its samples did not fit.
inline constexpr float kDroppedRay = -1;

struct Batch {
  const BatchCounters* last;
  BatchCounters* counters;

  int ray_capacity;
  TrainingRay* rays;    ///< [ray]
  Segment* ray_totals;  ///< [ray]
  MarchedRay* marched;  ///< [counters->marched]

  int run_capacity;
  SampleRun*
      runs;  ///< `kFirstRuns` for each ray that was drawn, then the lists that outgrew those.

  int row_capacity;
  TracedSample* traced;  ///< [row]
  Half4* features;       ///< [row × feature_quarters]

  TrainedSamples trained;
};

/// Draws the rays and lists their runs of occupied steps.
void march_rays(Queue& queue, const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                const Batch& batch);
/// Runs the network along the rays until they are opaque, and composites.
void trace_rays(Queue& queue, const BatchPlan& plan, const NetworkLayout& layout,
                const NetworkView& network, const Marcher& marcher, const Batch& batch);
/// Compares rays with their pixels, and picks the samples for the backward pass.
void score_rays(Queue& queue, const BatchPlan& plan, const TrainingSet& set, const Marcher& marcher,
                const Batch& batch, bool hdr);

/// What the backward pass found for the trained samples' inputs, times `kGradientScale`.
struct InputGradientRows {
  const Vec3* d_points;
  const Half4* d_views;  ///< [sample × kViewQuarters]
  int extra_inputs;
};
/// Carries those on to the photos.
void differentiate_photos(Queue& queue, const BatchPlan& plan, const TrainingSet& set,
                          const Marcher& marcher, const Batch& batch,
                          const InputGradientRows& inputs, PhotoTerms* d_photos);

}  // namespace hashlight::cuda
