// Placing a dataset in the model's cube.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

inline constexpr Vec3d kModelCenter{0.5, 0.5, 0.5};

/// What a camera file says about `Framing`'s members of the same names.
struct StatedFraming {
  std::optional<double> scale;
  std::optional<Vec3d> offset;
  std::optional<double> extent;
  std::optional<Vec3d> up;
};

/// The framing that instant-ngp means by these values of `scale`, `offset` (in the dataset's axis
/// order) and `aabb_scale`. It turns the axes so that (x, y, z) becomes (y, z, x).
Framing instant_ngp_framing(double scale, Vec3d offset, int extent);

/// Honours what is stated and takes the rest from the training frames, of which there must be one
/// at least. Whatever may surprise the user is added to `notes`.
Framing frame_scene(std::span<const Frame> training, const StatedFraming& stated,
                    std::vector<std::string>& notes);

}  // namespace hashlight
