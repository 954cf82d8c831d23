#include "reconstruct/pairs.h"

#include <algorithm>
#include <cmath>

namespace hashlight {

ShotPairs likely_pairs(int shots) {
  ShotPairs pairs;
  const int spacing = std::max(1, static_cast<int>(std::sqrt(shots / 4.0)));
  for (int first = 0; first < shots; ++first) {
    for (const int gap : {1, 2, 3, 5, 8}) {
      if (first + gap < shots) pairs.emplace(first, first + gap);
    }
    if (first % spacing != 0) continue;
    for (int second = first + spacing; second < shots; second += spacing) {
      pairs.emplace(first, second);
    }
  }
  return pairs;
}

ShotPairs other_pairs(int shots) {
  const ShotPairs likely = likely_pairs(shots);
  ShotPairs pairs;
  for (int first = 0; first < shots; ++first) {
    for (int second = first + 1; second < shots; ++second) {
      if (!likely.contains({first, second})) pairs.emplace(first, second);
    }
  }
  return pairs;
}

}  // namespace hashlight
