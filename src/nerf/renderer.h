#pragma once

#include <cstdint>

#include "nerf/backend.h"

namespace hashlight {

/// Turns a user's camera and options into a backend's frames.
class Renderer {
 public:
  Renderer(Backend& backend, const ModelInfo& info) : backend_(backend), info_(info) {}

  /// Throws `Error` if the camera or the options make no picture.
  FramePlan plan(const Camera& camera, RenderOptions options) const;

  Picture colors(const FramePlan& plan);
  /// A frame of `RayMeasures`, from one ray through each pixel's centre.
  Picture measures(FramePlan plan);
  SurfaceMap surface(const FramePlan& plan);
  DepthMap depths(const FramePlan& plan);

 private:
  /// Each pixel's point on the surface in camera space, with its depth as alpha.
  Picture surface_hits(FramePlan plan);

  Backend& backend_;
  const ModelInfo& info_;
};

}  // namespace hashlight
