#include "session/live/frame_planner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "camera/sub_camera.h"

namespace hashlight::live {
namespace {

using Purpose = PlannedFrame::Purpose;

/// A shorter pause is part of a drag.
constexpr double kRestSeconds = 0.15;
/// How long the worker may be deaf to commands while it renders.
constexpr double kBandSeconds = 0.05;
/// A young model changes quickly and so gets cheap, frequent frames: the wait for a refresh may be
/// this share of the training so far. No refresh costs more than the limit.
constexpr double kRefreshWaitShare = 0.25;
constexpr double kDearestRefresh = 1;
/// The cheapest frame may be all overhead, as on a GPU that is shared. A refresh may cost this many
/// times as much, or else the picture would stay tiny.
constexpr double kCostOverCheapest = 5;
/// Depth of field multiplies the samples a pixel, since with one it is only noise.
constexpr int kApertureSamples = 4;
/// A camera that passes through fog meets several times the usual cost, on and off. So after a slow
/// frame the picture stays coarse for a while, though no coarser for that than this level.
constexpr double kCautionSeconds = 2;
constexpr int kCautiousLevel = 4;

double ray_count(const FrameRequest& request) {
  const Intrinsics& size = request.camera.intrinsics;
  return static_cast<double>(size.width) * size.height * request.options.samples_per_pixel;
}

/// It has four times the pixels, or else all of them and the usual steps before it is anti-aliased.
int sharper_level(const PlannedFrame& frame) {
  const bool is_coarse = frame.level > 0 || frame.has_long_steps;
  return is_coarse ? std::max(frame.level - 2, 0) : FramePlanner::kAntiAliased;
}

}  // namespace

void FramePlanner::look(const ViewRequest& view, double now) {
  view_ = view;
  edited(now);
}

void FramePlanner::edited(double now) {
  changed_at_ = now;
  view_changed_ = true;
}

void FramePlanner::trained(double total_seconds) {
  training_seconds_ = total_seconds;
  model_changed_ = true;
}

void FramePlanner::drawn(const PlannedFrame& plan, double cost, double now) {
  shown_ = plan;
  shown_at_ = now;
  view_changed_ = model_changed_ = false;
  seconds_per_ray_ = cost / ray_count(plan.request);
  cheapest_ = std::min(cheapest_.value_or(cost), cost);
  // The gap between the two limits keeps noise in the cost from changing the level.
  const int finest = finest_level_within(1.25 * pace_.follow_seconds);
  if (plan.purpose == Purpose::kFollow && finest > plan.level) slow_at_ = now;
  const bool cautious = now < slow_at_ + kCautionSeconds;
  const int floor = cautious ? std::min(follow_level_, kCautiousLevel) : 0;
  follow_level_ =
      std::clamp(follow_level_, finest, finest_level_within(0.75 * pace_.follow_seconds));
  follow_level_ = std::max(follow_level_, floor);
}

std::optional<PlannedFrame> FramePlanner::next(bool training) const {
  if (!view_) return std::nullopt;
  if (view_changed_) return next_while_moving();
  if (training) return next_while_training();
  if (shown_.level <= kAntiAliased && !model_changed_) {
    if (shown_.level == last_level_ || view_->options.mode != RenderMode::kColor)
      return std::nullopt;
    return plan(Purpose::kSharpen, shown_.level - 1, shown_at_);
  }
  return plan(Purpose::kSharpen, sharper_level(shown_), changed_at_ + kRestSeconds);
}

bool FramePlanner::view_rests(double now) const { return now >= changed_at_ + kRestSeconds; }

PlannedFrame FramePlanner::next_while_moving() const {
  if (!view_->adapt_resolution) return plan(Purpose::kFollow, 0, changed_at_);
  if (drawing_ != Drawing::kMarched || pace_.follow_step_scale == 1) {
    return plan(Purpose::kFollow, follow_level_, changed_at_);
  }
  PlannedFrame frame = plan(Purpose::kFollow, std::max(follow_level_, 0), changed_at_);
  frame.has_long_steps = true;
  frame.request.options.step_scale *= pace_.follow_step_scale;
  return frame;
}

PlannedFrame FramePlanner::next_while_training() const {
  const double allowance =
      std::max(kRefreshWaitShare * training_seconds_ / pace_.training_per_frame,
               kCostOverCheapest * cheapest_.value_or(0));
  int level = finest_level_within(std::clamp(allowance, pace_.follow_seconds, kDearestRefresh));
  if (!view_->adapt_resolution) level = std::min(level, 0);
  level = std::max(level, sharper_level(shown_));

  const double last_cost = cost_at(shown_.level);
  const double rested = changed_at_ + kRestSeconds;
  if (level < shown_.level && shown_.purpose != Purpose::kRefresh) {
    return plan(Purpose::kSharpen, level, std::max(rested, shown_at_ + last_cost));
  }
  const double pause = std::max(pace_.training_per_frame * last_cost, pace_.shortest_refresh);
  return plan(Purpose::kRefresh, level, std::max(rested, shown_at_ + pause));
}

PlannedFrame FramePlanner::plan(Purpose purpose, int level, double due) const {
  FrameRequest request = request_at(level);
  // A frame that follows the camera must finish, or a long drag would show nothing.
  if (purpose != Purpose::kFollow && drawing_ != Drawing::kRasterized) {
    request.bands = static_cast<int>(
        std::clamp<double>(cost_at(level) / kBandSeconds, 1, request.camera.intrinsics.height));
  }
  return {purpose, level, due, request};
}

FrameRequest FramePlanner::request_at(int level) const {
  const auto shrink = [&](int pixels) {
    return static_cast<int>(std::ceil(pixels * std::exp2(-std::max(level, 0) / 2.0)));
  };
  const Intrinsics& full = view_->camera.intrinsics;
  FrameRequest request{.camera = resized(view_->camera, shrink(full.width), shrink(full.height)),
                       .options = view_->options,
                       .full_width = full.width,
                       .full_height = full.height,
                       .with_depth = view_->with_depth};
  RenderOptions& options = request.options;
  const bool in_color = options.mode == RenderMode::kColor;  // The others take one sample anyway.
  const bool takes_one = !in_color || (drawing_ == Drawing::kRasterized && options.aperture == 0);
  if (level > kAntiAliased || takes_one) options.samples_per_pixel = 1;
  if (level < kAntiAliased) options.samples_per_pixel <<= 2 * (kAntiAliased - level);
  if (options.aperture > 0 && in_color) options.samples_per_pixel *= kApertureSamples;
  options.snap_to_pixel_centers = options.snap_to_pixel_centers || options.samples_per_pixel == 1;
  return request;
}

double FramePlanner::cost_at(int level) const {
  return seconds_per_ray_ * ray_count(request_at(level));
}

int FramePlanner::finest_level_within(double seconds) const {
  int level = kAntiAliased;
  while (level < coarsest_level_ && cost_at(level) > seconds) ++level;
  return level;
}

}  // namespace hashlight::live
