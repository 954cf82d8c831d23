#pragma once

#include <vector>

#include "splats/model/loss.h"

namespace hashlight::splats {

/// The loss's gradient for each pixel, on the CPU.
class CpuLoss {
 public:
  void compare(const Picture& picture, const Target& target);

  const std::vector<Vec3>& gradient() const { return gradient_; }
  const Tally& tally() const { return tally_; }

 private:
  template <typename Load, typename Use>
  void blur(int width, int height, const Load& load, const Use& use);

  std::vector<Comparison> comparisons_;
  std::vector<Quad> across_, slopes_;
  std::vector<Vec3> gradient_;
  Tally tally_;
};

}  // namespace hashlight::splats
