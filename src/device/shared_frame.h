#pragma once

#include <optional>

#include "hashlight/device.h"

namespace hashlight {

/// What `Renderable::share_texture` really returns: a texture for colour that can take a second one
/// for depth. Each render into it then fills both, without a second pass or a copy on the host.
class SharedFrame : public SharedTexture {
 public:
  /// `name` is an R32F `GL_TEXTURE_2D` as large as the colour's. If the device cannot write into
  /// it, renders bring no depths.
  virtual void share_depths(unsigned name) = 0;

  /// How long a depth of 1 is in the model's own frame (see `Framing`); nothing if the last render
  /// brought no depths. They are measured as in `SurfaceMap`.
  std::optional<double> depth_unit;
};

}  // namespace hashlight
