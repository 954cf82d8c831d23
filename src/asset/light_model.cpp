#include "asset/light_model.h"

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
            gradients_.data()} {
  for (int rows = 1; rows <= height; rows *= 2) {
    terms_.push_back(processor.zeros<LightTerm>(texels_of(rows)));
    levels_.push_back(
        {rows, terms_.back().data(), levels_.empty() ? nullptr : levels_.back().terms});
  }
  compose();
}

void LightModel::step(FitTime time) {
  constexpr float kBeta1 = 0.8F, kBeta2 = 0.99F, kShrink = 0.03F, kSparsity = 0.04F;
  const auto correction = static_cast<float>(adam_bias_correction(kBeta1, kBeta2, time.step + 1));
  // A short fit must hurry.
  const float first_rate = clamp(30 / time.all_steps(), 0.035F, 0.1F);
  processor_.run(CollectLightGradient{view_, levels_.back()}, view_.size());
  for (std::size_t i = levels_.size(); i-- > 0;) {
    const LightLevel& level = levels_[i];
    const float rate = first_rate * between(1, 0.03F, time.within(0.3F, 1)) *
                       lesser(std::sqrt(static_cast<float>(level.height) / 16), 1.0F);
    const AdamStep adam{rate * correction, kBeta1, kBeta2, 1e-12F, 0, kShrink * rate};
    processor_.run(StepLight{level, adam, level.height > 2 ? kSparsity * rate : 0},
                   texels_of(level.height));
  }
  compose();
}

void LightModel::compose() {
  for (const LightLevel& level : levels_) {
    Texel* const radiance = level.height == view_.height ? view_.radiance : nullptr;
    processor_.run(ComposeLight{level, radiance, brightness_}, texels_of(level.height));
  }
  processor_.run(SumLightRow{view_}, view_.height);
  processor_.run(SumLightRows{view_}, 1);
}

}  // namespace hashlight::fitting
