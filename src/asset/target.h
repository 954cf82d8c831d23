#pragma once

#include <vector>

#include "hashlight/linear_image.h"
#include "hashlight/mesh.h"
#include "hashlight/renderable.h"
#include "hashlight/scene.h"

namespace hashlight {

/// A photo that path-traced pictures are to match.
struct FitTarget {
  Camera camera;
  Photo photo;

  /// The parts around `mesh` of an even choice of the training photos, shrunk to at most `pixels`.
  static std::vector<FitTarget> all_of(const Mesh& mesh, const Scene& scene,
                                       const Renderable& model, double pixels);

  /// Whether the photo's background is a picture of the light.
  bool shows_environment() const { return !photo.has_alpha; }
  /// Replaces each pixel of `picture` by the gradient of Huber's loss.
  void turn_into_gradient(LinearImage& picture) const;
};

}  // namespace hashlight
