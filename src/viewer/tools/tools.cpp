#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void use_tools(Controls& controls, const Overlay& overlay, Pointer& pointer, double seconds) {
  pointer.begin_frame();
  if (controls.photos.compared()) {
    comparison_tool(controls, overlay, pointer);
  } else if (controls.show_panels) {
    axes_tool(controls, overlay, pointer);
    world_tool(controls, overlay, pointer);
    selection_tool(controls, overlay);
    stroke_tool(controls, overlay, pointer);
    crop_tool(controls, overlay, pointer);
    path_tool(controls, overlay, pointer);
    cameras_tool(controls, overlay, pointer);
  }
  navigation_tool(controls, overlay, pointer, seconds);
}

}  // namespace hashlight::viewer
