// Textures under optimisation. Free texels could explain any shadow as paint, and would each see
// too few highlights to tell their roughness. So a texel's logits are a sum of three parts: that of
// its material, which is all texels of a like colour; that of its patch, which is those of them in
// one cell of a coarse grid; and its own. The parts join the fit in that order.
#pragma once

#include <span>
#include <vector>

#include "asset/learned.h"
#include "hashlight/linear_image.h"

namespace hashlight {

class MaterialModel {
 public:
  struct Rates {
    float materials = 0, patches = 0, texels = 0;
  };

  /// One grey material. `places` holds the point of each of `size` × `size` texels, in the unit
  /// cube.
  MaterialModel(std::span<const Vec3> places, int size);

  const LinearImage& base_color() const { return base_color_; }
  /// Roughness in green, and metalness in blue.
  const LinearImage& finish() const { return finish_; }

  /// Finds `count` materials in the present base colour times `gain`, and keeps only their mean
  /// colours.
  void regroup(int count, float gain);
  /// `decisiveness`, from 1 up, pushes metalness to 0 or 1.
  void step(const LinearImage& of_base_color, const LinearImage& of_finish, Rates rates,
            float decisiveness);

 private:
  struct Logits {
    Learned color, finish;
  };
  struct Patch {
    std::uint32_t material = 0;
    std::vector<std::uint32_t> texels;
    Logits logits;
  };

  void compose(float decisiveness);

  std::vector<std::uint32_t> cells_;  ///< For each texel.
  std::vector<Logits> materials_;
  std::vector<Patch> patches_;
  std::vector<Learned> texel_colors_;
  LinearImage base_color_, finish_;
};

}  // namespace hashlight
