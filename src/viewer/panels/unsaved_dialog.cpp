#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {

void unsaved_dialog(Controls& controls) {
  const WorkerStatus& status = controls.work.status();
  // It steps aside for the file dialog and for the saving, and returns if they come to nothing.
  const bool wanted = status.question != Question::kNone && !controls.chooser && !status.job &&
                      !controls.show_shortcuts;
  if (!begin_dialog("unsaved", wanted, {em(27), 0})) return;

  const char* const next = status.question == Question::kQuit        ? "quitting"
                           : status.question == Question::kRestart   ? "starting over"
                           : status.question == Question::kNewSplats ? "making new splats"
                                                                     : "opening the new model";
  ImGui::PushTextWrapPos();
  heading(fmt::format("Save {} before {}?", status.model->name, next));
  ImGui::PopTextWrapPos();
  hint(status.question == Question::kNewSplats
           ? "They take the place of those that it has."
           : "What is not saved of its training and its edits will be lost.");
  if (controls.notice && controls.notice->is_error)
    wrapped_text(controls.notice->text, kErrorColor);
  ImGui::Spacing();

  if (ImGui::Button("Don't save", {column(0, 3), 0}) || take_key(controls, "Ctrl+D")) {
    controls.work.send(command::Discard{});
  }
  tooltip("Go on without saving.", "Ctrl+D");
  if (ImGui::Button("Cancel", {column(1, 3), 0}) || take_key(controls, "Esc")) {
    controls.work.send(command::Cancel{});
  }
  if (main_button("Save", column(2, 3)) || take_key(controls, "Enter") ||
      take_key(controls, "Ctrl+S")) {
    // After a failure, the same name would only fail again.
    const bool failed = controls.notice && controls.notice->is_error;
    failed ? save_model_as(controls) : save_model(controls);
  }
  ImGui::EndPopup();
}

}  // namespace hashlight::viewer
