// The cameras that corrections were learnt for. A camera file may hold other ones, such as the
// refined cameras themselves, and those must not be corrected a second time.
#pragma once

#include <map>
#include <string>

#include "hashlight/scene.h"
#include "train/photo_terms.h"

namespace hashlight {

/// What corrections change about a camera, in terms that do not depend on its photo's size.
struct GivenCamera {
  Vec3d position;
  Vec3d back;       ///< Its z axis.
  double zoom = 0;  ///< atan2(fx, cx).
  double k1 = 0;

  static GivenCamera of(const Camera& camera);
};

/// By the photo's path in its scene.
using GivenCameras = std::map<std::string, GivenCamera>;

/// Those of the training split.
GivenCameras given_cameras(const Scene& scene);

/// Zeroes the terms for poses and lenses that are not in `now` as they were in `then`. A model that
/// kept no `then` is judged by its `home` view, which was one of the given cameras.
void drop_outdated_terms(PhotoCorrections& corrections, const GivenCameras& then,
                         const GivenCamera& home, const Scene& now);

}  // namespace hashlight
