#include "mesh/atlas/atlas.h"

#include <algorithm>
#include <iterator>

#include "mesh/atlas/cutting.h"
#include "mesh/atlas/packing.h"

namespace hashlight {

Atlas unwrap(const Surface& surface, int size, const Stage& stage) {
  std::vector<Chart> charts = cut_into_charts(surface, size, stage);
  stage.reach(1, 2);
  Atlas atlas{size, pack_charts(charts, size)};
  for (const Chart& chart : charts) {
    const auto first = static_cast<std::uint32_t>(atlas.sources.size());
    std::ranges::copy(chart.sources, std::back_inserter(atlas.sources));
    std::ranges::copy(chart.places, std::back_inserter(atlas.places));
    for (const auto& [a, b, c] : chart.faces)
      atlas.faces.push_back({first + a, first + b, first + c});
    atlas.chart_ends.push_back(atlas.faces.size());
  }
  return atlas;
}

}  // namespace hashlight
