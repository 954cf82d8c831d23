#pragma once

#include <vector>

#include "asset/learned.h"
#include "hashlight/linear_image.h"

namespace hashlight {

/// An environment map under optimisation. Its logarithm is a sum of maps from coarse to fine, so
/// that broad light settles quickly and a sun can still become sharp and bright.
class LightModel {
 public:
  /// Uniform white light. `height` is a power of two.
  explicit LightModel(int height);

  const LinearImage& map() const { return map_; }
  void step(const LinearImage& gradient, float rate);
  void scale(float factor);

 private:
  struct Level {
    int height = 0;
    std::vector<Learned> texels;
  };

  void compose();

  float radiance_ = 1;
  std::vector<Level> levels_;
  LinearImage map_;
};

}  // namespace hashlight
