#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void use_tools(Controls& controls, const Overlay& overlay, Pointer& pointer, double seconds) {
  pointer.begin_frame();
  if (controls.photos.compared()) {
    comparison_tool(controls, overlay, pointer);
  } else if (controls.show_panels) {
    eraser_tool(controls, overlay, pointer);
    crop_tool(controls, overlay, pointer);
    path_tool(controls, overlay, pointer);
    cameras_tool(controls, overlay, pointer);
  }
  navigation_tool(controls, overlay, pointer, seconds);
}

void pick_surface(Controls& controls, const Overlay& overlay, Vec2 place,
                  std::function<void(Vec3d)> then) {
  controls.work.ask([camera = overlay.camera_at(place)](
                        Testbed& testbed) { return testbed.render_surface(camera); },
                    [then = std::move(then)](const SurfaceMap& surface) {
                      if (surface.depths.front() > 0) then(surface.points.front());
                    });
}

}  // namespace hashlight::viewer
