// What became of each photo of a capture.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "session/jobs/context.h"

namespace hashlight {

struct ReviewedPhoto {
  /// What needs the user's attention comes first.
  enum class State : std::uint8_t { kFitsBadly, kLeftOut, kSkipped, kTrains, kHeldOut };

  std::string name;
  State state = State::kTrains;
  std::optional<int> frame;  ///< Its place among the scene's, unless it is left out or skipped.
  std::optional<double> psnr;
  std::string reason;  ///< Why it is skipped.
};

/// In the order of their states, and of those that fit badly the worst first. A training photo does
/// if its PSNR is below their median by 3 dB, and by three of their standard deviations.
std::vector<ReviewedPhoto> review_photos(const Scene& scene, const job::PhotoScores& scores);

}  // namespace hashlight
