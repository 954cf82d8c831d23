#pragma once

#include <vector>

#include "asset/processor.h"
#include "hashlight/renderable.h"
#include "hashlight/scene.h"

namespace hashlight::fitting {

/// The parts around a mesh of an even choice of the training photos, on the device.
class TargetPhotos {
 public:
  /// Each is shrunk to at most `pixels`. The cameras are those that `model` has refined, and count
  /// from `origin`.
  TargetPhotos(const Processor& processor, const Mesh& mesh, Vec3d origin, const Scene& scene,
               const Renderable& model, double pixels);

  PhotoSet set() const { return {views_.data(), static_cast<std::uint32_t>(views_.size())}; }
  std::size_t pixels() const { return pixels_; }

 private:
  std::size_t pixels_ = 0;
  std::vector<Array<std::uint8_t>> bytes_;
  Array<PhotoView> views_;
};

}  // namespace hashlight::fitting
