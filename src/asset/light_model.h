#pragma once

#include <vector>

#include "asset/processor.h"
#include "asset/schedule.h"

namespace hashlight::fitting {

/// Holds the environment of model/light.h, and runs its jobs.
class LightModel {
 public:
  /// Uniform white light of some `brightness`. `height` is a power of two.
  LightModel(const Processor& processor, int height, Vec3d up, float brightness);

  const LightView& view() const { return view_; }
  LinearImage map() const { return {view_.width(), view_.height, radiance_.read()}; }
  /// Uses up the gradient.
  void step(FitTime time);

 private:
  void compose();

  const Processor& processor_;
  float brightness_;
  Array<Texel> radiance_, gradients_;
  Array<float> along_rows_, down_rows_;
  LightView view_;
  std::vector<Array<LightTerm>> terms_;
  std::vector<LightLevel> levels_;  ///< From coarse to fine.
};

}  // namespace hashlight::fitting
