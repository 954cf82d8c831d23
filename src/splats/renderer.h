#pragma once

#include "splats/backend.h"
#include "splats/description.h"

namespace hashlight::splats {

/// Turns cameras and render options into the backend's pictures, and checks them first.
class SplatRenderer {
 public:
  SplatRenderer(SplatBackend& backend, const Description& description, int degree)
      : backend_(backend), description_(description), degree_(degree) {}

  /// Leaves a sharp picture of colours on the device, and returns its pairs of a splat and a tile.
  /// `instant` is the share of the exposure that has passed.
  std::int64_t draw(const Camera& camera, const RenderOptions& options, float instant = 0.5F);
  Picture picture(const Camera& camera, const RenderOptions& options);
  DepthMap depths(const Camera& camera);

 private:
  Picture colors(const Camera& camera, const RenderOptions& options);

  SplatBackend& backend_;
  const Description& description_;
  int degree_;
};

}  // namespace hashlight::splats
