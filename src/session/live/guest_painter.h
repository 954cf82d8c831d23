#pragma once

#include "session/live/guest.h"
#include "session/live/painter.h"

namespace hashlight::live {

/// Paints for a guest at a steady rate, which leaves most of the device to training.
class GuestPainter {
 public:
  GuestPainter(const OpenModel& model, Guest& guest);

  void edited() { painter_.edited(); }
  void trained(double total_seconds) { painter_.trained(total_seconds); }

  /// These two are as `Painter`'s. A new wish of the guest's interrupts them too.
  void paint(bool training, const std::function<bool()>& interrupted);
  void paint_roughly(const std::function<bool()>& interrupted);

  bool view_rests() const { return seen_ == 0 || painter_.view_rests(); }
  /// How long to train while the view moves.
  double seconds_to_next_frame() const;

 private:
  /// Calls `paint` with what interrupts it, if it is time for a frame.
  template <typename Paint>
  void keep_pace(const std::function<bool()>& interrupted, const Paint& paint);

  Guest& guest_;
  Painter painter_;
  std::int64_t seen_ = 0;  ///< The number of the guest's view that the painter has.
  Stopwatch clock_;
  double due_ = 0;
};

}  // namespace hashlight::live
