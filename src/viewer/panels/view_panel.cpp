#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void view_panel(Controls& controls) {
  section("View");
  if (wide_button("Reset view")) controls.reset_view();
  tooltip("Shortcut: Shift+R");
  fact("Orbit", "left drag");
  fact("Pan", "middle or right drag");
  fact("Zoom", "wheel");
}

}  // namespace hashlight
