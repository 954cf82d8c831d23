#include "viewer/display/display_watch.h"

#include <X11/Xlib.h>

#include <cstdlib>
#include <utility>

namespace hashlight::viewer {
namespace {

/// Xlib's handlers take no argument of ours.
std::function<void()>& loss_listener() {
  static std::function<void()> listener;
  return listener;
}

[[noreturn]] int end_without(Display* display) {
  XUnlockDisplay(display);  // Xlib has locked it, and another thread would wait for ever.
  loss_listener()();
  std::_Exit(EXIT_FAILURE);  // The handlers of `exit` would use the display.
}

}  // namespace

DisplayWatch::DisplayWatch(std::function<void()> on_loss) {
  loss_listener() = std::move(on_loss);
  XSetIOErrorHandler(end_without);
  XSetErrorHandler([](Display* display, XErrorEvent* /*event*/) { return end_without(display); });
}

DisplayWatch::~DisplayWatch() {
  XSetErrorHandler(nullptr);
  XSetIOErrorHandler(nullptr);
}

}  // namespace hashlight::viewer
