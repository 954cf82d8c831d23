#include "mesh/atlas/atlas.h"

#include "device/parallel.h"
#include "mesh/atlas/packing.h"
#include "mesh/atlas/patches.h"

namespace hashlight {
namespace {

/// Each patch becomes a chart, or else its two halves try.
std::vector<Chart> cut_into_charts(const Surface& surface, int size, const Stage& stage) {
  constexpr double kLargestShare = 0.01;
  const double area = greater(surface_area(surface), 1e-9);
  const auto texel = static_cast<float>(std::sqrt(area) / size);
  const std::vector<Corner> twins = twin_edges(surface);
  const PatchTree tree = join_patches(surface, twins, static_cast<float>(kLargestShare * area));

  std::vector<Chart> charts;
  std::size_t done = 0;
  for (std::vector<std::uint32_t> patches = tree.roots; !patches.empty();) {
    stage.reach(done, 2 * surface.faces.size());
    std::vector<std::optional<Chart>> flat(patches.size());
    parallel_for(patches.size(), 1, [&](std::size_t i) {
      flat[i] = flatten(surface, twins, tree.faces_of(patches[i]), texel);
    });
    std::vector<std::uint32_t> halves;
    for (std::size_t i = 0; i < patches.size(); ++i) {
      if (std::optional<Chart>& chart = flat[i]) {
        done += charts.emplace_back(std::move(*chart)).faces.size();
      } else {
        std::ranges::copy(tree.halves(patches[i]), std::back_inserter(halves));
      }
    }
    patches = std::move(halves);
  }
  return charts;
}

}  // namespace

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
