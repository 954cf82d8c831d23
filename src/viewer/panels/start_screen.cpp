#include "viewer/panels/start_screen.h"

#include <algorithm>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"
#include "viewer/state/documents.h"
#include "viewer/state/thumbnails.h"

namespace hashlight::viewer {
namespace {

/// Fills the window, with a column in its middle that starts below `top` of its height.
template <typename Contents>
void whole_screen(const char* name, float width, float top, Contents contents) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(window);
  ImGui::PushStyleVar(
      ImGuiStyleVar_WindowPadding,
      {std::floor(std::max((window.x - width) / 2, em(1.5F))), std::floor(top * window.y)});
  const bool visible =
      ImGui::Begin(name, nullptr, kBareWindow | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (visible) contents();
  ImGui::End();
}

/// One line, which loses its start if it is too long, since the end of a path says the most.
void end_of_text(std::string text, float width, ImGuiCol color) {
  while (text.size() > 4 && ImGui::CalcTextSize(text.c_str()).x > width) {
    std::size_t cut = 4;  // The ellipsis and a letter, with all of that letter's bytes.
    while (cut < text.size() && (static_cast<unsigned char>(text[cut]) & 0xC0U) == 0x80) ++cut;
    text.replace(0, cut, "…");
  }
  ImGui::TextColored(ImGui::GetStyleColorVec4(color), "%s", text.c_str());
}

}  // namespace

StartScreen::StartScreen(const Preferences& preferences, std::string problem)
    : desktop_dialogs_(preferences.desktop_dialogs), problem_(std::move(problem)) {
  for (const Preferences::Recent& files : preferences.recent) {
    Work& work = recent_.emplace_back(Work{{files.begin(), files.end()}});
    std::error_code missing;
    // A snapshot opens without its photos too.
    work.is_there = std::filesystem::exists(work.files.front(), missing);
    if (!std::filesystem::exists(work.files.back(), missing)) work.files.resize(1);
    if (const auto picture = kept_thumbnail(files)) {
      work.thumbnail = std::make_unique<ThumbnailTexture>(*picture);
    }
  }
}

void StartScreen::draw(Input& input) {
  allow_tooltips(input.resting);
  if (!input.dropped.empty()) choice = input.dropped;
  Input no_keys;
  Input& ours = chooser_ ? no_keys : input;
  whole_screen("start", em(56), 0.08F, [&] {
    title_text("Hashlight");
    hint("Open a folder of photos, a video, a snapshot, splats or a mesh, or drop it here.");
    if (!problem_.empty()) wrapped_text(problem_, kErrorColor);
    ImGui::Spacing();
    draw_buttons(ours);
    ImGui::Dummy({0, em(0.6F)});
    section("Recent work");
    if (recent_.empty()) hint("What you open or save appears here.");
    const int columns = std::max(static_cast<int>(ImGui::GetContentRegionAvail().x / em(13)), 1);
    for (int i = 0; i < std::ssize(recent_); ++i) {
      ImGui::PushID(i);
      draw_work(recent_[i], column(i % columns, columns), std::to_string((i + 1) % 10), ours);
      ImGui::PopID();
    }
  });
  std::filesystem::path folder;
  file_dialog(chooser_, folder, input);
}

void StartScreen::draw_buttons(Input& input) {
  const auto choose = [this](bool wants_folder) {
    chooser_.emplace(
        request_to_open(wants_folder,
                        [this](const std::filesystem::path& file) { choice = std::vector{file}; }),
        ".");
    if (desktop_dialogs_) chooser_->ask_desktop();
  };
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, em(0.7F)});
  if (main_button("Open a folder…", column(0, 3)) || take_key(input, "Ctrl+Shift+O")) choose(true);
  tooltip("Photos, with or without their cameras.", "Ctrl+Shift+O");
  if (ImGui::Button("Open a file…", {column(1, 3), 0}) || take_key(input, "Ctrl+O")) choose(false);
  tooltip("A video, a camera file, an archive, a snapshot, splats or a mesh.", "Ctrl+O");
  if (ImGui::Button("Try the demo", {column(2, 3), 0}) || take_key(input, "D")) choice.emplace();
  tooltip("A small scene that comes with Hashlight.", "D");
  ImGui::PopStyleVar();
}

void StartScreen::draw_work(const Work& work, float width, const std::string& key, Input& input) {
  const std::filesystem::path& first = work.files.front();
  const std::filesystem::path plain = first.has_filename() ? first : first.parent_path();
  const Area picture{ImGui::GetCursorScreenPos(), {width, std::floor(0.62F * width)}};
  const Blocked blocked(work.is_there ? nullptr : "It has been moved or removed.");
  ImGui::BeginGroup();
  if (ImGui::InvisibleButton("open", picture.size) || (work.is_there && take_key(input, key))) {
    choice = work.files;
  }
  tooltip(plain.string() + (work.files.size() > 1 ? ", with its photos" : ""), key);
  work.thumbnail ? work.thumbnail->draw(picture) : empty_picture(picture, "No picture");
  if (ImGui::IsItemHovered()) picture_rim(picture, kAccentColor);
  end_of_text(plain.filename(), width, ImGuiCol_Text);
  end_of_text(plain.parent_path(), width, ImGuiCol_TextDisabled);
  ImGui::Spacing();
  ImGui::EndGroup();
}

bool loading_screen(const TaskProgress& task, bool is_cancelled, Input& input) {
  allow_tooltips(input.resting);
  bool cancels = false;
  whole_screen("loading", em(34), 0.33F, [&] {
    heading(task.name);
    hint(is_cancelled ? "cancelling…" : task.stage.empty() ? "starting…" : stage_text(task));
    thin_progress_bar(task.share);
    ImGui::Spacing();
    const Blocked blocked(is_cancelled ? "It stops as soon as it can." : nullptr);
    cancels = ImGui::Button("Cancel", {em(6), 0}) || take_key(input, "Esc");
    tooltip("Finished stages of a search for cameras are kept for the next time.", "Esc");
  });
  return cancels;
}

}  // namespace hashlight::viewer
