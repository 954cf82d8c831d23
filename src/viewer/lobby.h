// The window before it has a model: the start screen, and the progress of opening.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hashlight/progress.h"
#include "viewer/state/preferences.h"

namespace hashlight::viewer {

class Window;

/// It belongs to the main thread, and in the end gives its window to a `Viewer`.
class Lobby {
 public:
  enum class Outcome : std::uint8_t { kDone, kCancelled, kClosed };

  /// The arguments are as in `ViewerOptions`.
  Lobby(std::optional<int> width, std::optional<int> height,
        const std::filesystem::path& preferences);
  ~Lobby();

  /// Shows the start screen, with a `problem` unless that is empty. Returns the files to open,
  /// which are none for the demo, or nothing if the window was closed.
  std::optional<std::vector<std::filesystem::path>> choose(const std::string& problem);
  /// Shows the progress of `task`, which runs on another thread. Throws what that throws, unless
  /// the user has stopped it.
  Outcome wait_for(const std::string& title, const std::function<void(const OnProgress&)>& task);

  /// Nothing else can be done after this.
  std::unique_ptr<Window> take_window();

 private:
  Preferences preferences_;
  std::unique_ptr<Window> window_;
};

}  // namespace hashlight::viewer
