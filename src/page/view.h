#pragma once

#include <string>

#include "hashlight/camera.h"
#include "hashlight/framing.h"

namespace hashlight::page {

/// A pinhole camera that fits a picture of any shape, as client/common/view.js has it.
struct View {
  Vec3d position;
  Vec3d target;  ///< What it looks at and orbits.
  Vec3d up;
  double field_of_view = 50;  ///< In degrees, across the picture's shorter side.

  /// Level, and aimed at the point of the camera's axis that is nearest the scene's middle.
  static View of(const Camera& camera, const Framing& framing);

  Camera camera(int width, int height) const;
  std::string json() const;
};

/// A JSON list of its three numbers.
std::string json_of(Vec3d vector);

}  // namespace hashlight::page
