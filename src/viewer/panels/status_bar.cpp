#include <fmt/core.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void status_bar(const WorkerStatus& status) {
  if (status.training && status.question == Question::kNone) {
    ImGui::TextColored(kAccentColor, "Training");
  } else {
    ImGui::TextUnformatted(status.model.can_train ? "Paused" : "Viewing");
  }
  ImGui::SameLine(em(6));
  const ShownFrame& frame = status.frame;
  fact(status.model.device.name.c_str(),
       frame.width == 0
           ? ""
           : fmt::format("{} × {} in {:.1f} ms", frame.width, frame.height, 1e3 * frame.seconds));
}

}  // namespace hashlight
