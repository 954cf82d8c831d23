// Which frames of a video to reconstruct from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace hashlight {

struct FrameMeasure {
  double sharpness = 0;  ///< The mean square of the Laplacian.
  double change = 0;     ///< The mean difference from the frame before, without fine detail.
};

/// Measures grey, square frames, one after another.
class FrameMeter {
 public:
  static constexpr int kSide = 512;

  FrameMeasure measure(std::span<const std::uint8_t> pixels);

 private:
  std::vector<int> previous_blocks_;
};

/// Cuts the video into at most `limit` stretches of equal change, and takes the sharpest frame from
/// the middle of each. Returns their numbers, rising.
std::vector<int> choose_frames(std::span<const FrameMeasure> frames, int limit);

}  // namespace hashlight
