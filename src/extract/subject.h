// Finding what the cameras circle: the things above the ground that the middles of the photos show.
#pragma once

#include "extract/region.h"
#include "hashlight/progress.h"
#include "hashlight/scene.h"
#include "mesh/surface.h"

namespace hashlight {

class Subject {
 public:
  /// Throws `Error` if nothing stands out from the ground. `scene` may be null.
  static Subject find(Field& field, const Scene* scene, const OnProgress& progress);

  /// It stands upright, and its floor is just above the ground.
  const CropBox& box() const { return box_; }
  /// Drops the connected pieces of a surface in `region` that are mostly something else.
  void drop_others(Surface& surface, const Region& region) const;

 private:
  Region coarse_;
  Lattice cells_;  ///< Those of `coarse_` at the subject's surface.
  CropBox box_;
};

/// Drops the connected pieces that are in far fewer of the `pictures` than the largest is. Outlines
/// cannot clear a floater that only a few photos frame, each in front of the object.
void drop_seldom_framed(Surface& surface, std::span<const Pinhole> pictures);

/// Drops the connected pieces with less than `min_share` of the area, and the walls of hollows if
/// the surface `is_closed`, but never the largest. Returns for each vertex the one that it was.
std::vector<std::uint32_t> drop_strays(Surface& surface, float min_share, bool is_closed);

}  // namespace hashlight
