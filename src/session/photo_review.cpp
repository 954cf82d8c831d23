#include "session/photo_review.h"

#include <algorithm>
#include <cmath>

#include "session/left_out.h"

namespace hashlight {
namespace {

double middle_score(std::vector<double> scores) {
  const auto middle = scores.begin() + std::ssize(scores) / 2;
  std::ranges::nth_element(scores, middle);
  return *middle;
}

/// The spread comes from the median absolute deviation, which the bad photos do not widen.
double least_good_psnr(std::vector<double> scores) {
  constexpr double kLeastGap = 3, kDeviations = 3, kDeviationPerMad = 1.4826;
  if (scores.empty()) return 0;
  const double median = middle_score(scores);
  for (double& score : scores) score = std::abs(score - median);
  return median - std::max(kLeastGap, kDeviations * kDeviationPerMad * middle_score(scores));
}

}  // namespace

std::vector<ReviewedPhoto> review_photos(const Scene& scene, const job::PhotoScores& scores) {
  using State = ReviewedPhoto::State;
  std::vector<ReviewedPhoto> photos;
  std::vector<double> training_scores;
  for (int index = 0; index < std::ssize(scene.frames); ++index) {
    const Frame& frame = scene.frames[index];
    const bool trains = frame.split == Split::kTrain;
    photos.push_back({frame.image, trains ? State::kTrains : State::kHeldOut, index});
    const auto score = scores.find(frame.image);
    if (score == scores.end()) continue;
    photos.back().psnr = score->second;
    if (trains) training_scores.push_back(score->second);
  }
  const double least = least_good_psnr(training_scores);
  for (ReviewedPhoto& photo : photos) {
    if (photo.state == State::kTrains && photo.psnr.value_or(least) < least) {
      photo.state = State::kFitsBadly;
    }
  }
  for (const SkippedFrame& frame : scene.skipped) {
    photos.push_back({.name = frame.image,
                      .state = frame.reason == kLeftOutReason ? State::kLeftOut : State::kSkipped,
                      .reason = frame.reason});
  }
  std::ranges::stable_sort(photos, {}, [](const ReviewedPhoto& photo) {
    return std::pair(photo.state, photo.state == State::kFitsBadly ? *photo.psnr : 0.0);
  });
  return photos;
}

}  // namespace hashlight
