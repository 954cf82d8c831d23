#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void banner(Controls& controls, const Area& view) {
  const WorkerStatus& status = controls.status();
  if (status.question != Question::kNone || (!status.loading && status.error.empty())) return;
  const float width = std::max(std::min(em(36), view.size.x - em(2)), em(8));
  ImGui::SetNextWindowPos({view.corner.x + view.size.x / 2, view.corner.y + em(1)},
                          ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  if (ImGui::Begin("banner", nullptr, kBareWindow | ImGuiWindowFlags_NoFocusOnAppearing)) {
    if (!status.error.empty()) {
      error_text(status.error);
      if (ImGui::Button("Dismiss")) controls.send(command::DismissError{});
    } else {
      ImGui::TextWrapped("Loading %s", status.loading->name.c_str());
      thin_progress_bar(status.loading->share);
      if (ImGui::Button("Cancel")) controls.send(command::Cancel{});
    }
  }
  ImGui::End();
  ImGui::PopStyleVar();
}

}  // namespace hashlight
