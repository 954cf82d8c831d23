#include "train/check/pairing.h"

#include <algorithm>
#include <utility>

#include "scene/pose_correction.h"
#include "scene/sightings.h"

namespace hashlight {
namespace {

constexpr std::size_t kNeighboringPairs = 12, kWidestPairs = 4;

/// In radians. Transposing both rotations, or changing their axes, leaves it as it is.
double turn_between(const Frame& a, const Frame& b) {
  const Mat3d turn = transpose(a.camera.pose.rotation) * b.camera.pose.rotation;
  return std::acos(std::clamp((turn.x.x + turn.y.y + turn.z.z - 1) / 2, -1.0, 1.0));
}

/// The distance between two cameras under a correction, as a share of that which is typical.
class RelativeDistance {
 public:
  RelativeDistance(std::span<const Frame* const> frames, PoseCorrection correction)
      : correction_(correction) {
    const auto sample = spread_sample(frames, 32);
    for (const auto* a : sample) {
      for (const auto* b : sample) typical_ += between(**a, **b) / std::pow(sample.size(), 2);
    }
  }

  double operator()(const Frame& a, const Frame& b) const {
    return typical_ > 0 ? between(a, b) / typical_ : 0;
  }

 private:
  double between(const Frame& a, const Frame& b) const {
    return length(corrected(a.camera.pose, correction_).position -
                  corrected(b.camera.pose, correction_).position);
  }

  PoseCorrection correction_;
  double typical_ = 0;
};

/// The frame other than `first` that has `rank` others of a lower cost before it.
template <typename Cost>
const Frame* partner_of(const Frame* first, std::span<const Frame* const> frames, std::size_t rank,
                        Cost cost) {
  std::vector<std::pair<double, const Frame*>> costs;
  for (const Frame* frame : frames) {
    if (frame != first) costs.emplace_back(cost(*frame), frame);
  }
  std::ranges::nth_element(costs, costs.begin() + static_cast<std::ptrdiff_t>(rank));
  return costs[rank].second;
}

}  // namespace

std::vector<FramePair> neighboring_pairs(std::span<const Frame* const> frames) {
  if (frames.size() < 2) return {};
  const RelativeDistance as_given(frames, {}), inverted(frames, {.invert = true});
  std::vector<FramePair> pairs;
  for (const auto* place : spread_sample(frames, kNeighboringPairs)) {
    const Frame& first = **place;
    // In a dense video the very nearest frame is too alike to tell anything.
    const std::size_t rank = pairs.size() % 2 * frames.size() / 60;
    pairs.push_back({&first, partner_of(&first, frames, rank, [&](const Frame& other) {
                       return turn_between(first, other) +
                              std::min(as_given(first, other), inverted(first, other));
                     })});
  }
  return pairs;
}

std::vector<FramePair> widest_pairs(std::span<const Frame* const> frames) {
  constexpr double kSameWay = 0.3;
  if (frames.size() < 2) return {};
  std::vector<FramePair> pairs;
  for (const auto* place : spread_sample(frames, kWidestPairs)) {
    const Frame& first = **place;
    // If none looks the same way, the least turned one is taken.
    pairs.push_back({&first, partner_of(&first, frames, 0, [&](const Frame& other) {
                       const double turn = turn_between(first, other);
                       const Vec3d way = other.camera.pose.position - first.camera.pose.position;
                       return turn < kSameWay ? -length(way) : turn;
                     })});
  }
  return pairs;
}

}  // namespace hashlight
