#include "cli/window.h"
#include "core/fail.h"

namespace hashlight {

bool can_open_window() { return false; }

std::string_view why_no_window() { return HASHLIGHT_WHY_NO_WINDOW; }

std::optional<OpenedInWindow> open_in_window(const Inputs& /*inputs*/, Options& /*options*/) {
  fail("{}; run with --no-gui", why_no_window());
}

void show_in_window(viewer::Lobby&, Session&, const Options&, bool, const std::optional<Budget>&,
                    live::Guest* /*guest*/) {
  fail("{}; run with --no-gui", why_no_window());
}

}  // namespace hashlight
