#include "reconstruct/frame_choice.h"

#include <algorithm>
#include <cstdlib>

namespace hashlight {
namespace {

/// How far the video has come at each frame, from 0 to 1. Time counts a little, so that a still
/// camera is not taken for a cut.
std::vector<double> travel_of(std::span<const FrameMeasure> frames) {
  double total = 0;
  for (const FrameMeasure& frame : frames) total += frame.change;
  const double per_frame = std::max(0.1 * total, 1e-9) / static_cast<double>(frames.size());
  std::vector<double> travel;
  double sum = 0;
  for (const FrameMeasure& frame : frames) travel.push_back(sum += frame.change + per_frame);
  for (double& share : travel) share /= sum;
  return travel;
}

}  // namespace

FrameMeasure FrameMeter::measure(std::span<const std::uint8_t> pixels) {
  constexpr int kBlock = 16, kBlocks = kSide / kBlock;
  std::vector<int> blocks(std::size_t{kBlocks} * kBlocks);
  std::int64_t energy = 0;
  for (int y = 1; y + 1 < kSide; ++y) {
    for (int x = 1; x + 1 < kSide; ++x) {
      const int at = y * kSide + x;
      const std::int64_t laplacian = 4 * pixels[at] - pixels[at - 1] - pixels[at + 1] -
                                     pixels[at - kSide] - pixels[at + kSide];
      energy += laplacian * laplacian;
      blocks[y / kBlock * kBlocks + x / kBlock] += pixels[at];
    }
  }
  std::int64_t change = 0;
  for (std::size_t i = 0; i < previous_blocks_.size(); ++i) {
    change += std::abs(blocks[i] - previous_blocks_[i]);
  }
  previous_blocks_ = std::move(blocks);
  const auto count = static_cast<double>(pixels.size());
  return {static_cast<double>(energy) / count, static_cast<double>(change) / count};
}

std::vector<int> choose_frames(std::span<const FrameMeasure> frames, int limit) {
  // A stretch should offer a choice, but a short video needs every frame that it has.
  constexpr int kFramesToChooseFrom = 3, kEnough = 60;
  const int total = static_cast<int>(frames.size());
  const int count = std::min({limit, total, std::max(total / kFramesToChooseFrom, kEnough)});
  const std::vector<double> travel = travel_of(frames);
  std::vector<int> chosen;
  for (int stretch = 1, first = 0; stretch <= count; ++stretch) {
    const auto reached = std::ranges::upper_bound(travel, 1.0 * stretch / count) - travel.begin();
    const int end = std::clamp(static_cast<int>(reached), first + 1, total - (count - stretch));
    const int margin = (end - first) / 5;  // Keeps neighbouring choices apart.
    const auto middle = frames.subspan(first + margin, end - first - 2 * margin);
    chosen.push_back(static_cast<int>(
        &*std::ranges::max_element(middle, {}, &FrameMeasure::sharpness) - frames.data()));
    first = end;
  }
  return chosen;
}

}  // namespace hashlight
