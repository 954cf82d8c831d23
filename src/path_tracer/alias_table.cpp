// Follows Vose, "A Linear Algorithm for Generating Random Numbers with a Given Distribution", 1991.
#include "path_tracer/alias_table.h"

#include <numeric>

namespace hashlight::tracing {

AliasTable::AliasTable(std::span<const float> weights)
    : entries(weights.size()),
      chances(weights.size()),
      total(std::accumulate(weights.begin(), weights.end(), 0.0)) {
  const auto count = static_cast<double>(weights.size());
  std::vector<double> loads(weights.size());
  std::vector<std::uint32_t> light, heavy;
  for (std::uint32_t i = 0; i < weights.size(); ++i) {
    loads[i] = total > 0 ? weights[i] / total * count : 1;
    chances[i] = static_cast<float>(loads[i] / count);
    (loads[i] < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const std::uint32_t filled = light.back(), donor = heavy.back();
    light.pop_back();
    entries[filled] = {static_cast<float>(loads[filled]), donor};
    loads[donor] -= 1 - loads[filled];
    if (loads[donor] < 1) {
      heavy.pop_back();
      light.push_back(donor);
    }
  }
}

}  // namespace hashlight::tracing
