#pragma once

#include <cstdint>
#include <optional>

#include "session/live/canvas.h"
#include "session/live/messages.h"
#include "session/live/pace.h"

namespace hashlight::live {

struct PlannedFrame {
  enum class Purpose : std::uint8_t {
    kFollow,   ///< The view changed: as fine as keeps up with the mouse.
    kSharpen,  ///< The view rests: finer than the last.
    kRefresh,  ///< The model has learnt more.
  };

  Purpose purpose = Purpose::kFollow;
  /// Each level halves the number of pixels, and 0 has them all. −1 is anti-aliased, and each level
  /// below that has four times the samples.
  int level = 0;
  double due = 0;  ///< Not to be drawn before this time.
  FrameRequest request;
  bool has_long_steps = false;  ///< Along its rays. Such a frame is never anti-aliased.
};

/// How a model makes its pictures.
enum class Drawing : std::uint8_t {
  kMarched,
  kPathTraced,  ///< They keep improving with more samples.
  /// Much of the cost is the same at any size, so small frames and bands gain little.
  kRasterized,
};

/// Decides which frame to draw next and when, from what frames have cost. Sizes come from a short
/// ladder, so that the picture does not shimmer. All times are seconds, on the caller's clock.
class FramePlanner {
 public:
  static constexpr int kAntiAliased = -1;

  explicit FramePlanner(const Pace& pace, Drawing drawing = Drawing::kMarched)
      : pace_(pace),
        drawing_(drawing),
        coarsest_level_(drawing == Drawing::kRasterized ? 2 : pace.coarsest_level),
        last_level_(kAntiAliased - (drawing == Drawing::kPathTraced ? pace.refinements : 0)) {}

  void look(const ViewRequest& view, double now);
  /// Tells it that the model looks different at once, as when the crop box moves.
  void edited(double now);
  /// Tells it that the model changed, having trained for this long in all.
  void trained(double total_seconds);
  void drawn(const PlannedFrame& plan, double cost, double now);
  /// Plans nothing more until the next `look`.
  void stop() { view_.reset(); }

  /// Nothing, if the picture is as good as it gets.
  std::optional<PlannedFrame> next(bool training) const;
  bool view_rests(double now) const;

 private:
  PlannedFrame plan(PlannedFrame::Purpose purpose, int level, double due) const;
  PlannedFrame next_while_moving() const;
  PlannedFrame next_while_training() const;
  FrameRequest request_at(int level) const;
  double cost_at(int level) const;
  int finest_level_within(double seconds) const;

  Pace pace_;
  Drawing drawing_;
  int coarsest_level_, last_level_;

  std::optional<ViewRequest> view_;
  double changed_at_ = 0;
  bool view_changed_ = false;
  bool model_changed_ = false;
  double training_seconds_ = 0;

  PlannedFrame shown_;
  double shown_at_ = 0;
  double seconds_per_ray_ = 0;
  std::optional<double> cheapest_;  ///< The least that any frame has cost.
  int follow_level_ = coarsest_level_;
  double slow_at_ = -1e9;  ///< When a frame last failed to keep up.
};

}  // namespace hashlight::live
