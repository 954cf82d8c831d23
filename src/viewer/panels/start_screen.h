// What the window shows before it has a model.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "viewer/display/input.h"
#include "viewer/display/thumbnail_texture.h"
#include "viewer/live.h"
#include "viewer/state/file_chooser.h"
#include "viewer/state/preferences.h"

namespace hashlight::viewer {

/// Offers Open, the recent work and the demo. It needs the window's context.
class StartScreen {
 public:
  /// `problem` says why the last files did not open, unless it is empty.
  StartScreen(const Preferences& preferences, std::string problem);

  void draw(Input& input);
  bool waits_for_desktop() const { return chooser_ && chooser_->waits_for_desktop(); }

  /// What the user has chosen to open. No files stand for the demo.
  std::optional<std::vector<std::filesystem::path>> choice;

 private:
  struct Work {
    std::vector<std::filesystem::path> files;
    bool is_there = false;
    std::unique_ptr<ThumbnailTexture> thumbnail;
  };

  void draw_buttons(Input& input);
  void draw_work(const Work& work, float width, const std::string& key, Input& input);

  bool desktop_dialogs_;
  std::string problem_;
  std::vector<Work> recent_;
  std::optional<FileChooser> chooser_;
};

/// Returns whether the user has asked to cancel.
bool loading_screen(const TaskProgress& task, bool is_cancelled, Input& input);

}  // namespace hashlight::viewer
