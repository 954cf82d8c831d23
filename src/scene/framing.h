// Placing a dataset in the model's cube.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashlight/scene.h"
#include "scene/sightings.h"

namespace hashlight {

inline constexpr Vec3d kModelCenter{0.5, 0.5, 0.5};

/// Whether it may be a `Framing::scale`.
inline bool is_usable_scale(double scale) { return scale > 1e-15 && scale < 1e15; }

/// What a camera file says about `Framing`'s members of the same names, and about its depths.
struct StatedFraming {
  std::optional<double> scale;
  std::optional<Vec3d> offset;
  std::optional<double> extent;
  std::optional<Vec3d> up;
  bool keeps_axes = false;  ///< The model's axes are the dataset's, as with Mitsuba's cameras.
  std::optional<DepthRange> depths;
  std::optional<double> subject_distance;  ///< As in `Scene`.

  /// The framing that instant-ngp would take, with its defaults for what is not stated.
  Framing as_instant_ngp(int model_extent = 1) const;
};

/// The framing that instant-ngp means by these values of `scale`, `offset` (in the dataset's axis
/// order) and `aabb_scale`. It turns the axes so that (x, y, z) becomes (y, z, x).
Framing instant_ngp_framing(double scale, Vec3d offset, int extent);

/// Sets the scene's `framing` and `subject_distance`. It honours what is stated and takes the rest
/// from the points and the training frames, which must come first and be one at least. Whatever may
/// surprise the user is added to the notes. Throws if the framing is out of range.
void frame_scene(const StatedFraming& stated, Scene& scene);

}  // namespace hashlight
