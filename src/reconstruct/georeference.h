// Scale and gravity from GPS.
//
// Umeyama, "Least-squares estimation of transformation parameters between two point patterns",
// 1991.
#pragma once

#include <optional>
#include <span>

#include "hashlight/workspace.h"
#include "reconstruct/geotag.h"

namespace hashlight {

/// One camera, where the model has it and where GPS does.
struct GpsFix {
  Vec3d position;
  Geotag tag;
};

struct Georeference {
  Geotag origin;
  Similarity from_model;  ///< To metres east, north and up from the origin.
  double error = 0;       ///< The root mean square distance from the fixes, in metres.
};

/// `likely_up` is what the cameras' attitudes suggest. It settles what the fixes leave open, as
/// those of a straight walk do. Nothing if the fixes are too few, or too noisy for their spread.
std::optional<Georeference> fit_georeference(std::span<const GpsFix> fixes, Vec3d likely_up);

}  // namespace hashlight
