#include "reconstruct/pairs.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace hashlight {
namespace {

/// Pairs `picture` with the `count` of highest affinity, among those at least `gap` from it in
/// order. An affinity that is not finite rules a picture out.
void add_nearest(PicturePairs& pairs, int picture, std::span<const float> affinities,
                 std::ptrdiff_t count, int gap = 1) {
  std::vector<std::pair<float, int>> others;
  for (int other = 0; other < std::ssize(affinities); ++other) {
    if (std::abs(other - picture) >= gap && std::isfinite(affinities[other])) {
      others.emplace_back(affinities[other], other);
    }
  }
  const auto end = others.begin() + std::min(count, std::ssize(others));
  std::ranges::nth_element(others, end, std::greater());
  for (const auto& [affinity, other] : std::span(others.begin(), end)) {
    pairs.insert(std::minmax(picture, other));
  }
}

std::vector<float> nearness_to(Vec3d here, std::span<const std::optional<Vec3d>> places) {
  std::vector<float> nearness;
  for (const std::optional<Vec3d>& place : places) {
    nearness.push_back(place ? static_cast<float>(-length(*place - here)) : -INFINITY);
  }
  return nearness;
}

}  // namespace

PicturePairs likely_pairs(const Affinities& similarities,
                          std::span<const std::optional<Vec3d>> places) {
  constexpr int kAlike = 5, kNearby = 4;
  constexpr int kRevisits = 2, kRevisitGap = 10;  // These close loops.
  const int count = static_cast<int>(similarities.size());
  PicturePairs pairs;
  for (int picture = 0; picture < count; ++picture) {
    for (const int gap : {1, 2, 4}) {
      if (picture + gap < count) pairs.emplace(picture, picture + gap);
    }
    add_nearest(pairs, picture, similarities[picture], kAlike);
    add_nearest(pairs, picture, similarities[picture], kRevisits, kRevisitGap);
    if (const std::optional<Vec3d>& here = places[picture]) {
      add_nearest(pairs, picture, nearness_to(*here, places), kNearby);
    }
  }
  return pairs;
}

PicturePairs further_pairs(const Affinities& similarities, std::span<const int> stragglers) {
  constexpr int kAlike = 50;
  PicturePairs pairs;
  for (const int picture : stragglers) add_nearest(pairs, picture, similarities[picture], kAlike);
  return pairs;
}

MatchCounts take_doubtful_pairs(MatchCounts& pairs) {
  constexpr int kNearInOrder = 4;
  std::map<int, std::size_t> most;
  for (const auto& [pair, count] : pairs) {
    for (const int picture : {pair.first, pair.second}) {
      most[picture] = std::max(most[picture], count);
    }
  }
  MatchCounts sure, doubtful;
  for (const auto& [pair, count] : pairs) {
    const bool is_weak = 5 * count < 2 * std::min(most[pair.first], most[pair.second]);
    (is_weak && pair.second - pair.first > kNearInOrder ? doubtful : sure)[pair] = count;
  }
  pairs = std::move(sure);
  return doubtful;
}

}  // namespace hashlight
