#include "asset/light_model.h"

#include "asset/tune.h"
#include "math/rotation.h"

namespace hashlight::fitting {
namespace {

std::size_t texels_of(int height) { return std::size_t{2} * height * height; }

}  // namespace

LightModel::LightModel(const Processor& processor, int height, Vec3d up, float brightness)
    : processor_(processor),
      brightness_(brightness),
      radiance_(processor.zeros<Texel>(texels_of(height))),
      gradients_(processor.zeros<Texel>(LightView::kCopies * texels_of(height))),
      along_rows_(processor.zeros<float>(texels_of(height))),
      down_rows_(processor.zeros<float>(height)),
      view_{height,
            turn_between(normalize(up), {0, 0, 1}).as<float>(),
            radiance_.data(),
            along_rows_.data(),
            down_rows_.data(),
            gradients_.data(),
            LightView::kCopies} {
  for (int rows = 1; rows <= height; rows *= 2) {
    terms_.push_back(processor.zeros<LightTerm>(texels_of(rows)));
    levels_.push_back(
        {rows, terms_.back().data(), levels_.empty() ? nullptr : levels_.back().terms});
  }
  compose();
}

void LightModel::step(float rate) {
  constexpr float kBeta1 = 0.8F, kBeta2 = 0.99F;
  const float shrink = tune("LSHRINK", 0.03F) * rate;
  rate *= static_cast<float>(adam_bias_correction(kBeta1, kBeta2, ++steps_));
  processor_.run(CollectLightGradient{view_, levels_.back()}, view_.size());
  for (auto level = levels_.rbegin(); level != levels_.rend(); ++level) {
    const float fineness = lesser(1.0F, std::pow(level->height / 16.0F, tune("LCOARSE", 0.5F)));
    processor_.run(StepLight{*level,
                             {rate * fineness, kBeta1, kBeta2, 1e-12F, 0, shrink * fineness},
                             rate * fineness * (level->height > 2 ? tune("LSPARSE", 0.05F) : 0)},
                   texels_of(level->height));
  }
  compose();
}

void LightModel::compose() {
  for (const LightLevel& level : levels_) {
    processor_.run(
        ComposeLight{level, level.height > 2 ? tune("LTINT", 0.5F) : 0.5F,
                     level.height == view_.height ? view_.radiance : nullptr, brightness_},
        texels_of(level.height));
  }
  processor_.run(SumLightRow{view_}, view_.height);
  processor_.run(SumLightRows{view_}, 1);
}

}  // namespace hashlight::fitting
