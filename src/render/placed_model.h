// The one place where a levelled or scaled frame is applied. A placed model takes and gives all
// points, cameras and boxes in that frame, so whatever is made from it is in that frame too. Scenes
// stay in the dataset's frame: `refined` is what brings one of their cameras over.
#pragma once

#include <memory>

#include "hashlight/renderable.h"
#include "hashlight/workspace.h"

namespace hashlight {

/// It is a `Field` if `model` is one, and must not outlive that.
std::unique_ptr<Renderable> placed_model(Renderable& model, const WorldFrame& frame);

}  // namespace hashlight
