// The window. Its thread handles input and widgets; a `Worker` drives the session, takes commands
// and publishes a status; frames come back through a `FrameTexture`.
#pragma once

#include <memory>
#include <optional>

#include "session/live/workbench.h"
#include "viewer/state/controls.h"

namespace hashlight::viewer {

class Lobby;

struct ViewerOptions {
  std::optional<int> width, height;   ///< By default, the size that the window last had.
  std::filesystem::path preferences;  ///< Empty remembers nothing.
  StartingControls controls;
  live::WorkOptions work;
};

bool display_available();

/// Shows a model until the window closes. It belongs to the main thread.
class Viewer {
 public:
  Viewer(Session& session, const ViewerOptions& options);
  /// In the window of a `Lobby`.
  Viewer(Session& session, const ViewerOptions& options, Lobby& lobby);
  ~Viewer();

  /// Returns once the window is closed. Throws what ended the work, if anything did.
  void run();

  /// Waits until there is something to show, and shows it. Returns the seconds that this took,
  /// without the waiting and the buffer swap. A `screenshot` gets the whole window.
  double show_frame(Picture* screenshot = nullptr);
  Controls& controls();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hashlight::viewer
