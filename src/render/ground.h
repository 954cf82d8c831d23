// Finding the plane that a scene stands on. Planes are drawn at random from the surfaces that face
// up (Fischler and Bolles, "Random Sample Consensus", 1981), and the best is refined by least
// squares with Tukey's biweight.
#pragma once

#include <optional>

#include "render/survey.h"

namespace hashlight {

struct Ground {
  Vec3d origin;  ///< The point of the plane that is under the subject.
  Vec3d up;      ///< The plane's unit normal, on the side of the cameras.
  /// The surface of the ground mostly stays within this distance of the plane.
  double roughness = 0;

  double height_of(Vec3d point) const { return dot(point - origin, up); }
};

/// The largest plane that faces roughly up, is below the cameras and has little beneath it. That is
/// the floor, or the table if the photos show more of that. There is none for a wall or an object
/// that is cut out.
std::optional<Ground> find_ground(const Survey& survey);

/// The same from the views of `scene`, which may be null.
inline std::optional<Ground> find_ground(Renderable& model, const Scene* scene) {
  return find_ground(Survey::of(model, photo_views(model, scene)));
}

/// What stands in for a ground that was not found: the plane across the cameras' up that touches
/// the subject from below.
Ground ground_by_cameras(const Survey& survey);

}  // namespace hashlight
