#pragma once

#include "cli/options.h"
#include "core/stopwatch.h"

namespace hashlight {

/// Does what the command line asks: loads, trains with or without the window, saves, evaluates,
/// reports and films. Whatever can be refused is refused before training starts.
void run(Options options, const Stopwatch& since_start);

}  // namespace hashlight
