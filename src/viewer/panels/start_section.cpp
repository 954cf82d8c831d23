#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {

void start_section(Controls& controls) {
  constexpr int kMostListed = 4;
  section("Start");
  hint("This is the demo. Open or drop your own photos, a video or a snapshot.");
  const Action& open = action_by_id("file.open");
  if (main_button("Open…", column(0, 1))) open.perform(controls);
  tooltip("A scene, a folder of photos, a video, a snapshot, splats or a mesh.", open.key);

  int listed = 0;
  for (const Preferences::Recent& files : controls.preferences.recent) {
    if (listed == kMostListed) break;
    const std::filesystem::path first = files.front();
    ImGui::PushID(listed++);
    // The name is drawn apart, since a label would end at a "##" in it.
    if (ImGui::Selectable("##recent")) open_files(controls, {files.begin(), files.end()});
    tooltip(first.string());
    ImGui::SameLine(0, 0);
    const std::filesystem::path plain = first.has_filename() ? first : first.parent_path();
    ImGui::TextUnformatted((plain.parent_path().filename() / plain.filename()).c_str());
    ImGui::PopID();
  }
}

}  // namespace hashlight::viewer
