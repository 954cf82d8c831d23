#include <fmt/core.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void model_panel(const Controls& controls) {
  const ModelSummary& model = controls.status().model;
  ImGui::TextColored(kAccentColor, "%s", model.name.c_str());
  fact("Photos", model.photos > 0 ? fmt::format("{}", model.photos) : "none");
  hint("Drop a scene or a snapshot on the window to open it.");
}

}  // namespace hashlight
