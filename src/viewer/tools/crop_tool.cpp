#include "viewer/tools/gizmo.h"
#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void crop_tool(Controls& controls, const Overlay& overlay, Pointer& pointer) {
  const ModelSummary& model = controls.work.model();
  if (controls.show_bounds) {
    overlay.box(model.bounds, IM_COL32(255, 255, 255, 110));
    if (model.framing.extent > 1) overlay.box(unit_cube(model), IM_COL32(255, 255, 255, 200));
  }
  if (controls.page != Page::kEdit || !controls.crop->on || controls.edit_tools.in_use()) return;

  const CropBox box = controls.crop->box;
  overlay.box(box, ImGui::GetColorU32(kAccentColor), 1.5F, Behind::kFaint);
  if (const auto sized = face_gizmo(box, shortest_crop_side(model), overlay, pointer)) {
    controls.crop.edit().box = *sized;
  }
  if (const auto pose = pose_gizmo({box.axes, box.center}, controls.gizmo_mode, overlay, pointer)) {
    controls.crop.edit().box = {pose->position, box.size, pose->rotation};
  }
}

}  // namespace hashlight::viewer
