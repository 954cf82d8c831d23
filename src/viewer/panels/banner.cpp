#include <fmt/format.h>

#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

/// A line of text with a button to its right. Returns whether that was pressed.
bool banner_line(const std::string& text, const ImVec4& color, const char* button) {
  const float width = em(4.5F);
  const float edge = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width;
  ImGui::AlignTextToFramePadding();
  ImGui::PushTextWrapPos(edge - em(0.6F));
  ImGui::TextColored(color, "%s", text.c_str());
  ImGui::PopTextWrapPos();
  ImGui::SameLine(edge);
  return ImGui::Button(button, {width, 0});
}

bool task_cancelled(const TaskProgress& task, const char* button) {
  const std::string text =
      task.stage.empty() ? task.name : fmt::format("{}, {}", task.name, stage_text(task));
  const bool cancelled = banner_line(text, ImGui::GetStyleColorVec4(ImGuiCol_Text), button);
  thin_progress_bar(task.share);
  return cancelled;
}

}  // namespace

void banner(Controls& controls, const Area& view) {
  const WorkerStatus& status = controls.work.status();
  const std::optional<ShownNotice>& notice = controls.notice;
  if (!status.loading && !status.job && !notice) return;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const Area across = view.size.x > em(22) ? view : Area{{0, view.corner.y}, window};
  ImGui::SetNextWindowPos({across.corner.x + across.size.x / 2, across.corner.y + em(0.75F)},
                          ImGuiCond_Always, {0.5F, 0});
  ImGui::SetNextWindowSize({std::min(em(38), across.size.x - em(1.5F)), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.9F), em(0.55F)});
  if (ImGui::Begin("banner", nullptr, kBareWindow | ImGuiWindowFlags_NoFocusOnAppearing)) {
    if (status.loading && task_cancelled(*status.loading, "Cancel##load")) {
      controls.work.send(command::Cancel{});
    }
    if (status.job && task_cancelled(*status.job, "Cancel##job")) {
      controls.work.send(command::CancelJob{});
    }
    if (notice) {
      const ImVec4& color =
          notice->is_error ? kErrorColor : ImGui::GetStyleColorVec4(ImGuiCol_Text);
      if (banner_line(notice->text, color, "Close")) controls.notice.reset();
    }
  }
  ImGui::End();
  ImGui::PopStyleVar(3);
}

}  // namespace hashlight::viewer
