#include "nerf/cuda/training.cuh"

namespace hashlight::cuda {
namespace {

template <typename T>
T* reserved(Buffer<T>& buffer, std::size_t size) {
  buffer.reserve(size);
  return buffer.data();
}

}  // namespace

Training::Training(Queue& queue, StageTimer& timer)
    : queue_(queue), ray_queue_(&timer, Priority::kHigh) {
  queue.clear(counters_.data(), counters_.size());
}

void Training::set_photos(std::span<const TrainingPhoto> photos) {
  photos_.emplace(ray_queue_, photos);
  d_photos_ = Buffer<PhotoTerms>(photos.size());
  rays_depend_on_queued_work();
}

Batch Training::reserve(int batch_size, int feature_quarters) {
  // `BatchPlan::ray_count` aims at `batch_size` visible samples and at most twice as many
  // evaluated ones. The rest is slack, past which rays or samples are dropped.
  constexpr int kFewRays = 8 * kMaxRaySamples;
  constexpr int kSpareRuns = 1 << 21;
  const int rays = lesser(batch_size, kMaxBatchRays);
  const int runs = rays * kFirstRuns + kSpareRuns;
  const int rows = round_up(batch_size / 2 * 5 + kFewRays, kWarp);
  const int trained = batch_size / 2 * 3 + kFewRays;

  BatchCounters* const counters = counters_.data() + current_;
  d_features_.reserve(std::size_t{1} * trained * feature_quarters);
  d_views_.reserve(std::size_t{1} * trained * kViewQuarters);
  d_points_.reserve(trained);
  features_.reserve(std::size_t{1} * rows * feature_quarters);
  return {.last = counters_.data() + 1 - current_,
          .counters = counters,
          .ray_capacity = rays,
          .rays = reserved(rays_, rays),
          .ray_totals = reserved(ray_totals_, rays),
          .marched = reserved(marched_rays_, rays),
          .run_capacity = runs,
          .runs = reserved(runs_, runs),
          .row_capacity = rows,
          .traced = reserved(traced_, rows),
          .features = features_.data(),
          .trained = {reserved(trained_points_, trained), reserved(trained_outputs_, trained),
                      &counters->totals.trained, trained, features_.data()}};
}

void Training::compute_gradients(const BatchPlan& plan, Weights& weights,
                                 const Occupancy& occupancy) {
  current_ = 1 - current_;
  const Batch batch = reserve(plan.training.batch_size, feature_quarters(weights.layout()));
  const Marcher marcher = occupancy.marcher(plan.stepper);
  const TrainingSet set = photos().set();
  const NetworkView network = photos().with_extra_inputs(weights.view(WeightSet::kLatest));

  ray_queue_.wait_for(may_march_);
  march_rays(ray_queue_, plan, set, marcher, batch);
  ray_queue_.record(marched_);

  queue_.wait_for(marched_);
  trace_rays(queue_, plan, weights.layout(), network, marcher, batch);
  score_rays(queue_, plan, set, marcher, batch, network.hdr);
  if (!plan.input_gradients()) {
    if (plan.photo_gradients)
      differentiate_photos(queue_, plan, set, marcher, batch, {}, d_photos_.data());
    rays_depend_on_queued_work();
    backward(queue_, weights, network, batch.trained, {d_features_.data()});
    return;
  }

  Half4* const d_views = d_views_.data();
  Vec3* const d_points = d_points_.data();
  point_gradients(queue_, network.grid,
                  backward(queue_, weights, network, batch.trained, {d_features_.data(), d_views}),
                  d_points);
  differentiate_photos(queue_, plan, set, marcher, batch, {d_points, d_views, network.extra_inputs},
                       d_photos_.data());
  rays_depend_on_queued_work();
}

BatchTotals Training::totals() const {
  BatchCounters counters;
  counters_.download({&counters, 1}, current_);
  return counters.totals;
}

}  // namespace hashlight::cuda
