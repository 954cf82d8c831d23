// The command line's door to the viewer. A program without the viewer has no_window.cpp behind it.
#pragma once

#include <memory>
#include <string_view>

#include "cli/options.h"

namespace hashlight {

bool can_open_window();
std::string_view why_no_window();

/// Returns when the window closes, with the testbed, or with null if the user opened another model.
std::unique_ptr<Testbed> show_in_window(std::unique_ptr<Testbed> testbed, const TestbedSetup& setup,
                                        const Options& options, bool training);

}  // namespace hashlight
