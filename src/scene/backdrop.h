#pragma once

#include "hashlight/scene.h"

namespace hashlight {

/// Whether the training photos are opaque and show their subject against plain black, as a video of
/// a render does. Nothing places such black, so a model that had to make it solid would hang it
/// anywhere, even in front of the subject.
bool has_black_backdrop(const Scene& scene);

}  // namespace hashlight
