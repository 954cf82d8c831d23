#include <fmt/core.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void model_panel(const Controls& controls) {
  const ModelSummary& model = controls.status().model;
  ImGui::TextColored(kAccentColor, "%s", model.name.c_str());
  fact("Training photos", model.can_train ? fmt::format("{}", model.training_photos) : "none");
  if (model.held_out_photos > 0) fact("Held-out photos", fmt::format("{}", model.held_out_photos));
  hint("Drop a scene or a snapshot on the window to open it.");
}

}  // namespace hashlight
