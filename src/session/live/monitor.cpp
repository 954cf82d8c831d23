#include "session/live/monitor.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/host_memory.h"
#include "hashlight/evaluation.h"
#include "image/metrics.h"
#include "image/pixel.h"
#include "session/live/pace.h"
#include "session/views.h"

namespace hashlight::live {
namespace {

constexpr std::size_t kMostCurvePoints = 256;
constexpr std::size_t kMostHeldOutPhotos = 16;
/// Training gets this many times what an estimate of the held-out PSNR costs.
constexpr double kTrainingPerEstimate = 50;
/// Splats look different at another size, so their photos are drawn in full. That is this much
/// cheaper than a field's rays.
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

/// The PSNR of about `rays` pixels, on an even lattice over the photo.
double sparse_psnr(Renderable& model, const View& view, int rays, Vec3 background) {
  const Photo& photo = *view.photo;
  const int stride =
      std::clamp(static_cast<int>(std::sqrt(1.0 * photo.width * photo.height / rays)), 1,
                 std::min(photo.width, photo.height));
  const int first = stride / 2;
  const auto s = static_cast<float>(stride), center = static_cast<float>(first) + 0.5F;
  Camera camera = model.refined(view.camera);
  Intrinsics& in = camera.intrinsics;
  in = {photo.width / stride,        photo.height / stride,       in.fx / s, in.fy / s,
        (in.cx - center) / s + 0.5F, (in.cy - center) / s + 0.5F, in.lens};
  const Picture picture = model.render(camera, kFastRender);

  double sum = 0, count = 0;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const std::size_t index =
          std::size_t{1} * (y * stride + first) * photo.width + x * stride + first;
      if (is_masked(photo.bytes.data(), photo.format, index)) continue;
      const Vec3 miss = picture.pixels[y * picture.width + x].over(background) -
                        read_pixel(photo.bytes.data(), photo.format, index).over(background);
      sum += dot(miss, miss);
      count += 3;
    }
  }
  return psnr_of(sum / std::max(count, 1.0));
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
  Renderable& shown = model_.renderable();
  const int rays = model_.shows_splats() ? INT_MAX
                                         : Pace::of(shown.device()).held_out_rays /
                                               static_cast<int>(held_out_.size());
  // The photos show all of the scene.
  const std::optional<CropBox> crop = shown.crop();
  if (crop) shown.set_crop(std::nullopt);
  double sum = 0;
  for (const View& view : held_out_) sum += sparse_psnr(shown, view, rays, background_);
  if (crop) shown.set_crop(crop);

  const TrainingStats stats = model_.stats();
  extend_curve(curves.held_out_psnr, {stats.step, static_cast<float>(sum / std::ssize(held_out_))});
  // The first estimates of a young, foggy model are dear, and must not put off the next for long.
  held_out_due_ =
      stats.seconds + std::min(kTrainingPerEstimate * cost.seconds(), 2 * stats.seconds);
}

}  // namespace hashlight::live
