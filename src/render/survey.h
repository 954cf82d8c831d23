// A sparse sample of the surfaces that a model shows to the cameras of its photos.
#pragma once

#include <span>
#include <vector>

#include "hashlight/renderable.h"
#include "hashlight/scene.h"

namespace hashlight {

/// The training cameras of `scene`, as the model has refined them. Without any, the home view.
std::vector<Camera> photo_views(const Renderable& model, const Scene* scene);

struct Survey {
  struct Point {
    Vec3d position;
    Vec3d normal;
    double distance = 0;      ///< From the camera that saw it.
    bool is_central = false;  ///< It lies in the middle of that camera's picture.
  };

  /// Renders some thousands of rays through an even sample of `views`, which must not be empty. The
  /// crop box is ignored.
  static Survey of(Renderable& model, std::span<const Camera> views);

  std::vector<Point> points;
  std::vector<Vec3d> eyes;  ///< The places of the cameras.
  Vec3d up;                 ///< As the model's framing has it.
  /// The middle of what the photos are aimed at. If they show nothing, that of the model.
  Vec3d subject;
  double distance = 1;  ///< How far the cameras typically are from what they see.
};

}  // namespace hashlight
