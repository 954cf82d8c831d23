#pragma once

#include "asset/processor.h"
#include "asset/schedule.h"
#include "mesh/atlas/texels.h"

namespace hashlight::fitting {

/// The metals that a fit may find. A rough one looks much like paint, so a matt one is never found.
/// Where the surroundings are near, even a satin one would be chosen for what the distant light
/// cannot explain.
enum class Metals : std::uint8_t { kUpToSatin, kPolished };

/// Holds the textures of model/materials.h, and runs their jobs.
class MaterialModel {
 public:
  /// Starts from the baked colours of `mesh`, with `size` texels a side.
  MaterialModel(const Processor& processor, const Mesh& mesh, int size);

  /// That of the uniform light under which the first colours look like the baked ones.
  float first_brightness() const { return first_brightness_; }
  void describe(SceneView& scene) const;
  Texel* gradients() const { return gradients_.data(); }

  /// Uses up the gradient. `own_rate` is that at which a texel follows its own.
  void step(FitTime time, float own_rate, Metals metals);
  /// Replaces the textures of `mesh`.
  void write_to(Mesh& mesh) const;

 private:
  std::vector<MaterialPoint> first_points(const Mesh& mesh, const LinearImage& baked) const;
  LinearImage map(MaterialView::MapName name) const;
  MaterialView view() const;

  const Processor& processor_;
  TexelMap layout_;
  float first_brightness_ = 1;
  Array<MaterialPoint> points_;
  Array<Texel> texels_, gradients_;
  Array<std::uint32_t> owners_;
  Array<MaterialGroup> groups_;
  Array<PackedMaterial> material_;
};

}  // namespace hashlight::fitting
