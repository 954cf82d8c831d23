// The command line's door to the viewer. A program without the viewer has no_window.cpp behind it.
#pragma once

#include <string_view>

#include "cli/options.h"
#include "hashlight/files.h"
#include "session/live/guest.h"
#include "session/session.h"

namespace hashlight {

namespace viewer {
class Lobby;
}

bool can_open_window();
std::string_view why_no_window();

struct OpenedInWindow {
  OpenModel model;
  std::shared_ptr<viewer::Lobby> lobby;  ///< It holds the window.
};

/// Shows the window at once, and opens the `inputs` in it. A run that asks for no outputs and no
/// budget can get others from the start screen, which `options` then name. Returns nothing if the
/// user has closed that.
std::optional<OpenedInWindow> open_in_window(const Inputs& inputs, Options& options);

/// Returns when the window closes. Throws what ended its work, if anything did. With a
/// `splat_budget`, splats follow the training of the field.
void show_in_window(viewer::Lobby& lobby, Session& session, const Options& options, bool training,
                    const std::optional<Budget>& splat_budget, live::Guest* guest);

}  // namespace hashlight
