#pragma once

#include <cstdint>
#include <optional>

#include "viewer/canvas.h"

namespace hashlight {

struct PlannedFrame {
  enum class Purpose : std::uint8_t {
    kFollow,   ///< The camera moved: as fine as keeps up with the mouse.
    kSharpen,  ///< The camera rests: finer than the last.
    kRefresh,  ///< The model has learnt more.
    kPolish,   ///< Nothing changes any more: anti-aliased, and the last frame.
  };

  Purpose purpose = Purpose::kFollow;
  int level = 0;   ///< Each level halves the number of pixels; 0 has them all.
  double due = 0;  ///< Not to be drawn before this time.
  FrameRequest request;
};

/// Decides which frame to draw next and when, from what frames have cost. Sizes come from a short
/// ladder, so that textures are seldom made anew. All times are seconds, on the caller's clock.
class FramePlanner {
 public:
  /// `follow_seconds` is what a frame may cost while the camera moves.
  FramePlanner(const RenderOptions& fast_render, double follow_seconds)
      : fast_render_(fast_render), follow_seconds_(follow_seconds) {}

  void look(const Camera& camera, double now);
  /// Tells it that the model changed, having trained for this long in all.
  void trained(double total_seconds);
  void drawn(const PlannedFrame& plan, double cost, double now);

  /// Nothing, if the picture is as good as it gets.
  std::optional<PlannedFrame> next(bool training) const;
  bool camera_rests(double now) const;

 private:
  static constexpr int kCoarsestLevel = 10;

  PlannedFrame plan(PlannedFrame::Purpose purpose, int level, double due) const;
  PlannedFrame next_while_training() const;
  double cost_at(int level) const;
  int finest_level_within(double seconds) const;

  RenderOptions fast_render_;
  double follow_seconds_;

  std::optional<Camera> camera_;
  double moved_at_ = 0;
  bool camera_changed_ = false;
  bool model_changed_ = false;
  double training_seconds_ = 0;

  PlannedFrame shown_;
  double shown_at_ = 0;
  double seconds_per_pixel_ = 0;
  int follow_level_ = kCoarsestLevel;
};

}  // namespace hashlight
