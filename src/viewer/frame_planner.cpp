#include "viewer/frame_planner.h"

#include <algorithm>
#include <cmath>

#include "hashlight/evaluation.h"

namespace hashlight {
namespace {

using Purpose = PlannedFrame::Purpose;

/// A shorter pause is part of a drag.
constexpr double kRestSeconds = 0.15;
/// How long the worker may be deaf to commands while it renders.
constexpr double kBandSeconds = 0.05;
/// With the camera at rest, training gets this many times what a frame costs.
constexpr double kTrainingPerFrame = 7;
constexpr double kShortestRefresh = 1.0 / 30;
/// A young model changes quickly and so gets cheap, frequent frames: a refresh may cost this share
/// of the training so far, up to a limit.
constexpr double kRefreshShare = 0.04;
constexpr double kDearestRefresh = 1;
/// A sharper frame has four times the pixels of the last.
constexpr int kSharpenLevels = 2;
constexpr int kPolishSamples = 4;

Camera at_level(const Camera& camera, int level) {
  const auto shrink = [&](int pixels) {
    return static_cast<int>(std::ceil(pixels * std::exp2(-level / 2.0)));
  };
  const Intrinsics& full = camera.intrinsics;
  Camera small = pinhole_view(camera, shrink(full.width), shrink(full.height));
  // Rounding changes the proportions, yet every level must cover the same view.
  small.intrinsics.fx =
      full.fx * static_cast<float>(small.intrinsics.width) / static_cast<float>(full.width);
  return small;
}

double pixel_count(const Camera& camera) {
  return static_cast<double>(camera.intrinsics.width) * camera.intrinsics.height;
}

}  // namespace

void FramePlanner::look(const Camera& camera, double now) {
  camera_ = camera;
  moved_at_ = now;
  camera_changed_ = true;
}

void FramePlanner::trained(double total_seconds) {
  training_seconds_ = total_seconds;
  model_changed_ = true;
}

void FramePlanner::drawn(const PlannedFrame& plan, double cost, double now) {
  shown_ = plan;
  shown_at_ = now;
  camera_changed_ = model_changed_ = false;
  if (plan.purpose == Purpose::kPolish) return;
  seconds_per_pixel_ = cost / pixel_count(plan.request.camera);
  // The gap between the two limits keeps noise in the cost from changing the level.
  follow_level_ = std::clamp(follow_level_, finest_level_within(1.25 * follow_seconds_),
                             finest_level_within(0.75 * follow_seconds_));
}

std::optional<PlannedFrame> FramePlanner::next(bool training) const {
  if (!camera_) return std::nullopt;
  if (camera_changed_) return plan(Purpose::kFollow, follow_level_, moved_at_);
  if (training) return next_while_training();
  const double due = moved_at_ + kRestSeconds;
  if (shown_.level > 0 || model_changed_) {
    return plan(Purpose::kSharpen, std::max(shown_.level - kSharpenLevels, 0), due);
  }
  if (shown_.purpose != Purpose::kPolish) return plan(Purpose::kPolish, 0, due);
  return std::nullopt;
}

bool FramePlanner::camera_rests(double now) const { return now >= moved_at_ + kRestSeconds; }

PlannedFrame FramePlanner::next_while_training() const {
  const int affordable = finest_level_within(
      std::clamp(kRefreshShare * training_seconds_, follow_seconds_, kDearestRefresh));
  const int level = std::max(shown_.level - kSharpenLevels, affordable);
  const double last_cost = cost_at(shown_.level);
  const double rested = moved_at_ + kRestSeconds;
  if (level < shown_.level && shown_.purpose != Purpose::kRefresh) {
    return plan(Purpose::kSharpen, level, std::max(rested, shown_at_ + last_cost));
  }
  const double pause = std::max(kTrainingPerFrame * last_cost, kShortestRefresh);
  return plan(Purpose::kRefresh, level, std::max(rested, shown_at_ + pause));
}

PlannedFrame FramePlanner::plan(Purpose purpose, int level, double due) const {
  FrameRequest request{at_level(*camera_, level), fast_render_};
  if (purpose == Purpose::kPolish) {
    request.options = {.samples_per_pixel = kPolishSamples, .snap_to_pixel_centers = false};
  }
  // A frame that follows the camera must finish, or a long drag would show nothing.
  if (purpose != Purpose::kFollow) {
    const double bands = cost_at(level) * request.options.samples_per_pixel / kBandSeconds;
    request.bands =
        static_cast<int>(std::clamp<double>(bands, 1, request.camera.intrinsics.height));
  }
  return {purpose, level, due, request};
}

double FramePlanner::cost_at(int level) const {
  return seconds_per_pixel_ * pixel_count(at_level(*camera_, level));
}

int FramePlanner::finest_level_within(double seconds) const {
  int level = 0;
  while (level < kCoarsestLevel && cost_at(level) > seconds) ++level;
  return level;
}

}  // namespace hashlight
