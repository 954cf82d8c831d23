// What is drawn over the picture and what the mouse does there, one file a tool. A tool runs every
// frame, decides from `Controls` whether it is in use, and gets the mouse through `Pointer`.
#pragma once

#include "viewer/state/controls.h"
#include "viewer/tools/overlay.h"
#include "viewer/tools/pointer.h"

namespace hashlight::viewer {

/// Runs all tools. `seconds` have passed since the last frame.
void use_tools(Controls& controls, const Overlay& overlay, Pointer& pointer, double seconds);

// In the order in which they are offered the mouse.
void comparison_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void axes_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void world_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void selection_tool(const Controls& controls, const Overlay& overlay);
void stroke_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void crop_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void path_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void cameras_tool(Controls& controls, const Overlay& overlay, Pointer& pointer);
void navigation_tool(Controls& controls, const Overlay& overlay, Pointer& pointer, double seconds);

/// The direction that the keys which are down ask to fly in, for `Navigation::fly`.
Vec3d flight_course(const Controls& controls);

}  // namespace hashlight::viewer
