#pragma once

#include <imgui.h>

#include <span>

#include "viewer/live.h"

namespace hashlight::viewer {

struct PlotLine {
  std::span<const CurvePoint> points;
  ImVec4 color;
};

/// Values against steps, as wide as the panel. `format` is fmt's, for a value.
void plot(const char* name, const PlotLine& line, bool logarithmic, const char* format);

}  // namespace hashlight::viewer
