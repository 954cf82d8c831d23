// The command line's door to the viewer. A program without the viewer has no_window.cpp behind it.
#pragma once

#include <string_view>

#include "cli/options.h"
#include "session/live/guest.h"
#include "session/session.h"

namespace hashlight {

bool can_open_window();
std::string_view why_no_window();

/// Returns when the window closes. Throws what ended its work, if anything did. With a
/// `splat_budget`, splats follow the training of the field.
void show_in_window(Session& session, const Options& options, bool training,
                    const std::optional<Budget>& splat_budget, live::Guest* guest);

}  // namespace hashlight
