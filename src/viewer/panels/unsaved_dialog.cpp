#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/asset.h"
#include "viewer/state/documents.h"

namespace hashlight::viewer {
namespace {

struct Wording {
  std::string question;
  const char* loss;
  const char* discard = "Don't save";
  const char* keep = "Save";
};

Wording wording_of(const WorkerStatus& status) {
  const char* const next = status.question == Question::kQuit        ? "quitting"
                           : status.question == Question::kRestart   ? "starting over"
                           : status.question == Question::kNewSplats ? "making new splats"
                                                                     : "opening the new model";
  if (status.asset_in_question) {
    return {fmt::format("Export the asset before {}?", next),
            status.asset
                ? "It has not been exported, and snapshots do not keep it."
                : "It has not been exported, and still has the scene's earlier level and scale.",
            "Don't export", "Export…"};
  }
  return {fmt::format("Save {} before {}?", status.model->name, next),
          status.question == Question::kNewSplats
              ? "They take the place of those that it has."
              : "What is not saved of its training and its edits will be lost."};
}

void keep_unsaved_work(Controls& controls) {
  if (const auto& asset = controls.work.status().asset_in_question)
    return export_asset(controls, asset);
  // After a failure, the same name would only fail again.
  const bool failed = controls.notice && controls.notice->is_error;
  failed ? save_model_as(controls) : save_model(controls);
}

}  // namespace

void unsaved_dialog(Controls& controls) {
  const WorkerStatus& status = controls.work.status();
  // It steps aside for the file dialog and for the saving, and returns if they come to nothing.
  const bool wanted = status.question != Question::kNone && !controls.chooser && !status.job &&
                      !controls.show_shortcuts;
  if (!begin_dialog("unsaved", wanted, {em(27), 0})) return;

  const Wording words = wording_of(status);
  ImGui::PushTextWrapPos();
  heading(words.question);
  ImGui::PopTextWrapPos();
  hint(words.loss);
  if (controls.notice && controls.notice->is_error)
    wrapped_text(controls.notice->text, kErrorColor);
  ImGui::Spacing();

  if (ImGui::Button(words.discard, {column(0, 3), 0}) || take_key(controls, "Ctrl+D")) {
    controls.work.send(command::Discard{});
  }
  tooltip("Go on, and lose it.", "Ctrl+D");
  if (ImGui::Button("Cancel", {column(1, 3), 0}) || take_key(controls, "Esc")) {
    controls.work.send(command::Cancel{});
  }
  if (main_button(words.keep, column(2, 3)) || take_key(controls, "Enter") ||
      take_key(controls, "Ctrl+S")) {
    keep_unsaved_work(controls);
  }
  ImGui::EndPopup();
}

}  // namespace hashlight::viewer
