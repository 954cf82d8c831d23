#pragma once

#include <span>

#include "extract/rendered_view.h"
#include "mesh/surface.h"

namespace hashlight {

/// Colours points as renders show them. That holds where a mesh is a little off the model's
/// surface, which asking the network at the points would not.
struct Painter {
  Field& field;
  const Region& region;
  std::span<const RenderedView> views;
  float tolerance;  ///< How far from a view's surface a point counts as seen by it, in cells.

  /// `spacing` is the distance between the points, in cells.
  std::vector<Srgb8> paint(std::span<const SurfacePoint> points, float spacing,
                           const Stage& stage) const;
};

}  // namespace hashlight
