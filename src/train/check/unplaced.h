#pragma once

#include <optional>
#include <string>

#include "hashlight/scene.h"

namespace hashlight {

/// A warning if most of the photos that lie with the training photos have no camera.
std::optional<std::string> few_placed_warning(const Scene& scene);

}  // namespace hashlight
