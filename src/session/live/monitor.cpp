#include "session/live/monitor.h"

#include <algorithm>

#include "core/host_memory.h"
#include "hashlight/evaluation.h"
#include "session/live/pace.h"
#include "session/sparse_psnr.h"
#include "session/views.h"

namespace hashlight::live {
namespace {

constexpr std::size_t kMostCurvePoints = 256;
constexpr std::size_t kMostHeldOutPhotos = 16;
/// Training gets this many times what an estimate of the held-out PSNR costs.
constexpr double kTrainingPerEstimate = 50;
/// The photos of splats are drawn in full, which is this much cheaper than a field's rays.
constexpr double kSplatPixelsPerRay = 200;
constexpr double kShortestPointGap = 0.25;
constexpr double kLapSeconds = 1;

/// A full curve loses every other point, but for its last.
void extend_curve(std::vector<CurvePoint>& curve, CurvePoint point) {
  if (!curve.empty() && curve.back().step == point.step) curve.pop_back();
  if (curve.size() >= kMostCurvePoints) {
    for (std::size_t i = 0; i < curve.size() / 2; ++i) curve[i] = curve[2 * i + 1];
    curve.resize(curve.size() / 2);
  }
  curve.push_back(point);
}

double memory_mib(const OpenModel& model) {
  const double device = model.peak_device_mib();
  return device > 0 ? device : host_memory_use().mib;
}

}  // namespace

Monitor::Monitor(const OpenModel& model, Vec3 background)
    : model_(model),
      background_(background),
      curves_(std::make_shared<TrainingCurves>(TrainingCurves{.memory_mib = memory_mib(model)})),
      held_out_due_(kShortestPointGap) {
  const std::vector<View> all = unseen_views(model.renderable(), model.scene());
  std::size_t count = std::min(all.size(), kMostHeldOutPhotos);
  if (model.shows_splats() && count > 0) {
    const double pixels = kSplatPixelsPerRay * Pace::of(model.renderable().device()).held_out_rays;
    const Photo& photo = *all.front().photo;
    count = std::min(count, 1 + static_cast<std::size_t>(pixels / photo.width / photo.height));
  }
  for (std::size_t i = 0; i < count; ++i) held_out_.push_back(all[i * all.size() / count]);
}

void Monitor::trained(bool time_to_spare) {
  const TrainingStats stats = model_.stats();
  loss_sum_ += stats.batch.loss;
  ++loss_count_;
  if (stats.seconds < loss_due_) return;

  auto curves = std::make_shared<TrainingCurves>(*curves_);
  measure_loss(*curves);
  if (time_to_spare && stats.seconds >= held_out_due_) measure_held_out(*curves);
  if (!lap_ || lap_->seconds() >= kLapSeconds) {
    if (lap_) {
      curves->steps_per_second =
          static_cast<double>(stats.step - lap_first_step_) / lap_->seconds();
    }
    curves->memory_mib = memory_mib(model_);
    lap_.emplace();
    lap_first_step_ = stats.step;
  }
  curves_ = curves;
}

void Monitor::paused() {
  auto curves = std::make_shared<TrainingCurves>(*curves_);
  if (loss_count_ > 0) measure_loss(*curves);
  if (model_.stats().step > 0) measure_held_out(*curves);
  curves->steps_per_second = 0;
  lap_.reset();
  curves_ = curves;
}

void Monitor::measure_loss(TrainingCurves& curves) {
  const TrainingStats stats = model_.stats();
  extend_curve(curves.loss, {stats.step, static_cast<float>(loss_sum_ / loss_count_)});
  loss_sum_ = loss_count_ = 0;
  loss_due_ = stats.seconds + std::max(kShortestPointGap, stats.seconds / kMostCurvePoints);
}

void Monitor::measure_held_out(TrainingCurves& curves) {
  if (held_out_.empty()) return;
  const Stopwatch cost;
  const int rays =
      Pace::of(model_.renderable().device()).held_out_rays / static_cast<int>(held_out_.size());
  double sum = 0;
  for (const View& view : held_out_) sum += sparse_psnr(model_, view, rays, background_);

  const TrainingStats stats = model_.stats();
  extend_curve(curves.held_out_psnr, {stats.step, static_cast<float>(sum / std::ssize(held_out_))});
  // The first estimates of a young, foggy model are dear, and must not put off the next for long.
  held_out_due_ =
      stats.seconds + std::min(kTrainingPerEstimate * cost.seconds(), 2 * stats.seconds);
}

}  // namespace hashlight::live
