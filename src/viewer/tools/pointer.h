#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "hashlight/vec.h"

namespace hashlight::viewer {

/// Shares the left button among the things in the view. Each frame they are offered it in turn,
/// and the first that it is over gets it, until the button is let go. What nobody takes moves the
/// camera.
class Pointer {
 public:
  struct Grip {
    bool hovered = false;  ///< Also while held.
    bool pressed = false;  ///< In this frame.
    bool held = false;
  };

  void begin_frame();

  /// In Dear ImGui's units.
  Vec2 at() const { return at_; }
  /// Since the last frame; zero in the frame of a press, whose motion only led up to it.
  Vec2 moved() const { return moved_; }
  /// Whether it is over the view rather than a panel, or a drag began there.
  bool in_view() const { return in_view_; }

  /// For something to drag. `name`, a literal, and `part` must stay the same from frame to frame.
  Grip offer_drag(std::string_view name, int part, bool over);
  /// For something to click, over which a drag still moves the camera. It is `pressed` when the
  /// button comes up.
  Grip offer_click(bool over);
  bool unclaimed() const { return in_view_ && !holder_; }

 private:
  Vec2 at_, moved_;
  bool in_view_ = false;
  bool offer_taken_ = false;
  std::optional<std::pair<std::string_view, int>> holder_;
};

}  // namespace hashlight::viewer
