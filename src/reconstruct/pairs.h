// Which shots to compare. Matching all with all is most of COLMAP's time on a CPU.
#pragma once

#include <set>
#include <utility>

namespace hashlight {

using ShotPairs = std::set<std::pair<int, int>>;  ///< The lower number is first.

/// Each shot with those taken shortly after it, and evenly spaced shots with one another, which
/// ties together the visits to one place. The count grows linearly.
ShotPairs likely_pairs(int shots);

/// All that `likely_pairs` leaves out.
ShotPairs other_pairs(int shots);

}  // namespace hashlight
