#include "asset/light_model.h"

#include "asset/bilinear.h"
#include "device/parallel.h"

namespace hashlight {

LightModel::LightModel(int height) : map_(LinearImage::filled(2 * height, height, {})) {
  for (int rows = 2; rows <= height; rows *= 2) {
    levels_.push_back({rows, std::vector<Learned>(std::size_t{2} * rows * rows)});
  }
  compose();
}

void LightModel::step(const LinearImage& gradient, float rate) {
  constexpr float kShrink = 0.01F;
  parallel_for(levels_.size(), 1, [&](std::size_t index) {
    Level& level = levels_[index];
    std::vector<Vec3> sums(level.texels.size());
    for (std::size_t i = 0; i < map_.texels.size(); ++i) {
      const Vec3 of_logarithm = gradient.texels[i].rgb * map_.texels[i].rgb;
      each_coarse_texel(2 * level.height, level.height, map_.width, i, true,
                        [&](int texel, float weight) { sums[texel] += of_logarithm * weight; });
    }
    for (std::size_t i = 0; i < sums.size(); ++i) level.texels[i].step(sums[i], rate, kShrink);
  });
  compose();
}

void LightModel::scale(float factor) {
  radiance_ *= factor;
  compose();
}

void LightModel::compose() {
  constexpr float kMaxExponent = 9;
  parallel_for(map_.texels.size(), 256, [&](std::size_t i) {
    Vec3 sum;
    for (const Level& level : levels_) {
      each_coarse_texel(
          2 * level.height, level.height, map_.width, i, true,
          [&](int texel, float weight) { sum += level.texels[texel].value() * weight; });
    }
    map_.texels[i].rgb = each(
        sum, [&](float exponent) { return radiance_ * std::exp(lesser(exponent, kMaxExponent)); });
  });
}

}  // namespace hashlight
