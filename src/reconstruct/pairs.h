// Which pictures to match. All with all would take time that grows with the square of their number.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "hashlight/vec.h"
#include "reconstruct/matching.h"

namespace hashlight {

using PicturePairs = std::set<std::pair<int, int>>;  ///< The lower number is first.

/// Each picture with those taken just after it, those that look most like it, and those that GPS
/// `places` nearest. The count grows linearly.
PicturePairs likely_pairs(const Affinities& similarities,
                          std::span<const std::optional<Vec3d>> places);

/// Each of the `stragglers` with many more that look like it.
PicturePairs further_pairs(const Affinities& similarities, std::span<const int> stragglers);

using MatchCounts = std::map<std::pair<int, int>, std::size_t>;

/// Takes out the pairs that are far apart in order, and share much less than each of the two does
/// with another picture. A repeating pattern makes such pairs, and they mislead the mapper.
MatchCounts take_doubtful_pairs(MatchCounts& pairs);

}  // namespace hashlight
