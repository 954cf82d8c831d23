// Cleaning up the model, and taking meshes, points and volumes out of it.
#pragma once

#include "cli/outputs.h"

namespace hashlight {

/// Throws `Error` unless each export can be written, and replaces neither a file of the scene nor
/// another output. `scene` may be null, here and below.
void check_exports(const Options& options, const Scene* scene, const SourceFiles& sources);

void remove_floaters(Testbed& testbed, const Scene* scene);

void write_exports(Testbed& testbed, const Scene* scene, const Options& options);

}  // namespace hashlight
