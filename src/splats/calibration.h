#pragma once

#include <vector>

#include "hashlight/renderable.h"
#include "hashlight/scene.h"

namespace hashlight::splats {

/// What a field has learnt about the cameras of its photos. Splats keep to it.
struct Calibration {
  struct Shot {
    int key = 0;  ///< A checksum of the given pose.
    bool is_held_out = false;
    Vec3 turn, shift;  ///< The turn is the vector part of a unit quaternion.
  };
  struct Optics {
    float zoom = 0, k1 = 0;     ///< As given. The zoom is the focal length over the width.
    float focal = 0, bend = 0;  ///< As in `PhotoTerms`.
  };

  std::vector<Shot> shots;
  std::vector<Optics> lenses;

  /// Asks for all the scene's cameras, and looks at no photo.
  static Calibration of(Renderable& field, const Scene& scene,
                        const std::vector<const Frame*>& training);

  /// As `Renderable::refined`.
  Camera refined(const Camera& given) const;

 private:
  const Shot* shot_of(const Camera& given) const;
  const Optics* optics_of(const Camera& given) const;
};

}  // namespace hashlight::splats
