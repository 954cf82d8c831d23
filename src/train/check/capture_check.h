// The check before training, for mistakes that would otherwise end in fog without a word.
#pragma once

#include <string>
#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

/// What seems wrong with a scene that was loaded with `options`, a line each, with the remedy. It
/// reads only training photos, and says nothing where they give no clear evidence.
std::vector<std::string> capture_warnings(const Scene& scene, const SceneOptions& options = {});

}  // namespace hashlight
