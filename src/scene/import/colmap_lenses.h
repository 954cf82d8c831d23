// COLMAP's camera models.
#pragma once

#include <span>
#include <string_view>

#include "camera/stated_camera.h"

namespace hashlight {

struct ColmapLens {
  std::string_view name;
  LensModel model;
  /// In COLMAP's order, between blanks, and named for the `Lens` coefficients that they become.
  std::string_view parameters;

  int parameter_count() const;
  /// Whether `model` only stands in for it, with coefficients that are fitted to its own.
  bool is_converted() const;

  /// Throws the cause and the remedy if no `Lens` can stand for these `values`.
  StatedIntrinsics intrinsics(double width, double height, std::span<const double> values) const;
};

/// Indexed by COLMAP's model ids.
std::span<const ColmapLens> colmap_lenses();

/// Null for a name that is not COLMAP's. Letter case does not matter.
const ColmapLens* find_colmap_lens(std::string_view name);

}  // namespace hashlight
