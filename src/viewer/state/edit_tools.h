// What the left button does on the Edit page.
#pragma once

#include <cstdint>
#include <vector>

#include "session/selection.h"

namespace hashlight::viewer {

enum class EditTool : std::uint8_t { kNone, kEraser, kBox, kLasso, kBrush };

struct EditTools {
  EditTool tool = EditTool::kNone;
  float radius = 1.5F;  ///< Of the eraser and the brush: on screen, in heights of the font.
  Reach reach = Reach::kSurface;
  SelectMode mode = SelectMode::kReplace;

  // Of the drag that is under way.
  std::vector<Vec2> stroke;                       ///< On screen.
  SelectMode stroke_mode = SelectMode::kReplace;  ///< `mode`, unless a key was held at its start.

  void take_up(EditTool other) {
    tool = other;
    stroke.clear();
  }
  bool in_use() const { return tool != EditTool::kNone; }
  bool selects() const { return in_use() && tool != EditTool::kEraser; }
};

}  // namespace hashlight::viewer
