// How the command line's budget is shared between a field and what is made from it.
#pragma once

#include "cli/options.h"
#include "session/open_model.h"

namespace hashlight {

/// Leaves the opened model's own budget in `options`, and the asset's beside its file. Returns that
/// of the splats, if they are still to be made from a field. Throws `UsageError`.
std::optional<Budget> share_budget(const OpenModel& model, Options& options);

/// A scene trains unless told not to; a snapshot only when told to. Throws `UsageError`.
bool wants_training(const Options& options, const TestbedSetup& setup, bool in_window);

}  // namespace hashlight
