#include "session/live/guest_painter.h"

#include <algorithm>

namespace hashlight::live {
namespace {

constexpr double kGuestFrameSeconds = 1.0 / 34;

/// A guest's frames are cheaper than the window's, so that a GPU keeps over 80% of its time.
Pace guest_pace(const DeviceInfo& device) {
  Pace pace = Pace::of(device);
  if (device.backend != "cuda") return pace;
  pace.follow_seconds = 0.0038;
  pace.coarsest_level = 4;  // A smaller frame waits for its longest ray all the same.
  return pace;
}

}  // namespace

GuestPainter::GuestPainter(const OpenModel& model, Guest& guest)
    : guest_(guest), painter_(model, guest, {}, guest_pace(model.renderable().device())) {}

template <typename Paint>
void GuestPainter::keep_pace(const std::function<bool()>& interrupted, const Paint& paint) {
  if (const auto view = guest_.view_after(seen_)) painter_.look({*view});
  const double now = clock_.seconds();
  if (now < due_ || !guest_.wants_frame()) return;
  const std::int64_t frames = guest_.frames();
  paint([&] { return interrupted() || guest_.has_wishes(seen_); });
  // A frame that is a little late does not put off the next.
  if (guest_.frames() > frames)
    due_ = std::max(due_, now - kGuestFrameSeconds / 2) + kGuestFrameSeconds;
}

void GuestPainter::paint(bool training, const std::function<bool()>& interrupted) {
  keep_pace(interrupted, [&](const auto& stop) { painter_.paint(training, stop); });
}

void GuestPainter::paint_roughly(const std::function<bool()>& interrupted) {
  keep_pace(interrupted, [&](const auto& stop) { painter_.paint_roughly(stop); });
}

double GuestPainter::seconds_to_next_frame() const {
  const double left = due_ - clock_.seconds();
  return left > 0 ? left : kGuestFrameSeconds / 4;  // The guest is late with its view or its fetch.
}

}  // namespace hashlight::live
