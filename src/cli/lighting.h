// The flags that only a path-traced mesh heeds.
#pragma once

#include "cli/options.h"
#include "hashlight/files.h"
#include "session/open_model.h"

namespace hashlight {

/// Throws `UsageError` if there are such flags and no mesh.
void check_lighting(const Inputs& inputs, const Options& options);

/// Lights a mesh. Unless flags say otherwise, it also gives its pictures enough paths to be clean.
void light_mesh(const OpenModel& model, Options& options);

}  // namespace hashlight
