#pragma once

#include <algorithm>
#include <cmath>
#include <iterator>
#include <vector>

namespace hashlight {

/// The value of `measure` that `share` of the items stay below. There must be an item.
template <typename Items, typename Measure>
double quantile(const Items& items, double share, Measure measure) {
  std::vector<double> values(std::size(items));
  std::ranges::transform(items, values.begin(), measure);
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace hashlight
