#pragma once

#include <functional>

namespace hashlight::viewer {

/// Xlib ends the program when its server goes away, or when a window is destroyed from outside.
/// While this object lives, `on_loss` is called first, on the thread that noticed, and in the
/// middle of whatever that was doing. It must not use the display. There is one at a time.
class DisplayWatch {
 public:
  explicit DisplayWatch(std::function<void()> on_loss);
  DisplayWatch(const DisplayWatch&) = delete;
  DisplayWatch& operator=(const DisplayWatch&) = delete;
  ~DisplayWatch();
};

}  // namespace hashlight::viewer
