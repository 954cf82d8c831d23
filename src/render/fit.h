// Whether a model shows what its photos do, judged from a few thousand rays.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "hashlight/renderable.h"
#include "hashlight/scene.h"

namespace hashlight {

/// Mean squared errors over a lattice of pixels in some of the training photos.
struct Fit {
  double model = 0;
  /// That of the photos' pixelwise mean: the best that can be done without knowing any pose.
  double mean_photo = 0;
};

/// It ignores the crop box, as training does.
Fit measure_fit(Renderable& model, const Scene& scene);

/// A warning with the likely causes, if a model does not fit the scene that it has trained on for
/// `steps`. One that has barely started is not judged.
std::optional<std::string> poor_fit_warning(Renderable& model, const Scene& scene,
                                            std::int64_t steps);

/// A warning if a model that was trained earlier is not one of this scene, in this frame. New
/// photos of the same subject pass, since the model predicts them.
std::optional<std::string> foreign_scene_warning(Renderable& model, const Scene& scene);

}  // namespace hashlight
