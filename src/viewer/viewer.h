// The window. Its thread handles input and widgets; a `Worker` owns the testbed, takes commands
// and publishes a status; frames come back through a `FrameTexture`.
#pragma once

#include <memory>

#include "viewer/workbench.h"

namespace hashlight {

struct ViewerOptions {
  int width = 1280, height = 800;
  Vec3 background;
  WorkOptions work;
};

bool display_available();

/// Shows `model` until the window closes. Returns its testbed, or null if the user opened another
/// model in its place. Call it on the main thread.
std::unique_ptr<Testbed> run_viewer(OpenModel model, const ViewerOptions& options);

}  // namespace hashlight
