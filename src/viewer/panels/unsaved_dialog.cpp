#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void unsaved_dialog(Controls& controls) {
  constexpr const char* kName = "unsaved training";
  const WorkerStatus& status = controls.status();
  if (status.question != Question::kNone) ImGui::OpenPopup(kName);
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({em(26), 0});
  if (!ImGui::BeginPopupModal(kName, nullptr, kBareWindow)) return;
  if (status.question == Question::kNone) ImGui::CloseCurrentPopup();

  ImGui::TextWrapped("Save %s before %s?", status.model.name.c_str(),
                     status.question == Question::kQuit ? "quitting" : "opening the new model");
  hint("The training is lost unless it is saved.");
  fact("File", controls.snapshot_name());
  if (!status.error.empty()) error_text(status.error);
  ImGui::Spacing();
  const ImVec2 size{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3,
                    0};
  if (ImGui::Button("Save", size)) controls.save();
  ImGui::SameLine();
  if (ImGui::Button("Don't save", size)) controls.send(command::Discard{});
  ImGui::SameLine();
  if (ImGui::Button("Cancel", size)) controls.send(command::Cancel{});
  ImGui::EndPopup();
}

}  // namespace hashlight
