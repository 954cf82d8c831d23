#include <imgui.h>
#include <imgui_stdlib.h>

#include <cfloat>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void snapshot_panel(Controls& controls) {
  section("Snapshot");
  ImGui::SetNextItemWidth(-FLT_MIN);
  const bool entered =
      ImGui::InputText("##name", &controls.snapshot_name(), ImGuiInputTextFlags_EnterReturnsTrue);
  if (wide_button("Save") || entered) controls.save();
  tooltip("Shortcut: Ctrl+S");

  const WorkerStatus& status = controls.status();
  if (status.saved_step) {
    fact("Saved at step", std::to_string(*status.saved_step));
  } else if (status.unsaved) {
    hint("Not saved yet.");
  }
}

}  // namespace hashlight
