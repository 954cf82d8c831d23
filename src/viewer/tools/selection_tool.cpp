#include "viewer/tools/tools.h"

namespace hashlight::viewer {

void selection_tool(const Controls& controls, const Overlay& overlay) {
  const std::shared_ptr<const Selected>& selected = controls.work.status().selected;
  if (controls.page != Page::kEdit || !selected) return;
  const Similarity& to_world = controls.work.model().frame.from_dataset;
  const ImU32 color = ImGui::GetColorU32(kSelectionColor);
  for (const Selected::Item& item : selected->sample) {
    overlay.speck(to_world(item.center), to_world.scale * item.size, color);
  }
}

}  // namespace hashlight::viewer
