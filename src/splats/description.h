#pragma once

#include <cstdint>
#include <optional>

#include "hashlight/splat_model.h"
#include "hashlight/training_record.h"
#include "splats/calibration.h"

namespace hashlight::splats {

/// All about a splat model but its splats, in the dataset's frame.
struct Description {
  Framing framing;
  Camera home_view;
  std::optional<CropBox> crop;
  TrainingRecord record;
  Calibration calibration;
  std::int64_t step = 0;
  Workspace workspace;
  /// How many steps more than `step` the splats are worth: another program may have fitted them,
  /// and thinning undoes some.
  std::int64_t credit = 0;

  /// For splats that come with nothing else. The scene may be null.
  static Description guessed(const SplatCloud& cloud, const Scene* scene, Vec3d up);

  /// The depth within which splats are left out.
  float near() const;
};

/// A box along the axes that holds the splats, with room for them to move.
CropBox bounds_of(const std::vector<Splat>& splats);

}  // namespace hashlight::splats
