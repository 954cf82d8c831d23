#include <imgui_stdlib.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {

void named_views(Controls& controls) {
  section("Bookmarks");
  action_button(controls, "camera.add_view", "Bookmark this view", column(0, 1),
                "Add the camera to a list that is saved with the model.");
  const std::vector<NamedView> listed = *controls.views;
  for (int i = 0; i < std::ssize(listed); ++i) {
    ImGui::PushID(i);
    if (ImGui::Button("Go")) controls.navigation.go_to(listed[i].camera);
    tooltip("Look from there.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-em(2.2F));
    if (std::string name = listed[i].name; ImGui::InputText("##name", &name)) {
      controls.views.edit().at(i).name = name;
    }
    ImGui::SameLine();
    if (ImGui::Button("×", {-FLT_MIN, 0})) {
      std::vector<NamedView>& edited = controls.views.edit();
      edited.erase(edited.begin() + i);
    }
    tooltip("Remove this view.");
    ImGui::PopID();
  }
}

}  // namespace hashlight::viewer
