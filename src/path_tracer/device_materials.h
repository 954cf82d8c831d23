#pragma once

#include "path_tracer/executor.h"

namespace hashlight::tracing {

/// The constants of the BSDF that a material has.
BsdfKind bsdf_kind(const Material& material);

/// A scene's materials, textures and environment map in an executor's memory. It decides the layout
/// of the texels, which is also that of the gradients: the medium, each material's constants, and
/// then the images from the smallest to the largest.
class DeviceMaterials {
 public:
  explicit DeviceMaterials(Executor& executor) : texels_(executor), materials_(executor) {}

  /// Copies the materials, and those images that have moved or are marked as changed. The
  /// environment is the image after the last texture.
  void update(const MeshScene& scene, const LinearImage& environment,
              const std::vector<bool>& changed);
  void describe(SceneView& view) const;

  std::uint32_t gradient_count() const { return texels_.size(); }
  /// Where a texture starts among the texels, and so among the gradients.
  std::uint32_t first_of(std::size_t texture) const { return images_[texture].first; }
  Texel* texels_of(std::size_t texture) { return texels_.data() + first_of(texture); }
  /// All but the textures' gradients.
  SceneGradient unpack(const Array<Texel>& gradients) const;

 private:
  struct Placement {
    int width = 0, height = 0;
    std::uint32_t first = 0;

    std::size_t size() const { return std::size_t{1} * width * height; }
    bool operator==(const Placement&) const = default;
  };

  Map map_of(Vec3 factor, const TextureUse& use, std::uint32_t constant_place) const;
  PackedMaterial pack(const Material& material, std::size_t index) const;

  Array<Texel> texels_;
  /// One more than the scene has, whose emission is the environment.
  Array<PackedMaterial> materials_;
  std::vector<Placement> images_;
  bool has_alpha_ = false;
};

}  // namespace hashlight::tracing
