#include "session/selected.h"

#include "device/parallel.h"
#include "math/random.h"
#include "nerf/model/occupancy.h"
#include "render/uncropped.h"

namespace hashlight {
namespace {

constexpr std::size_t kMostSampledItems = 40'000;
constexpr std::size_t kItemsPerThread = 1 << 14;

Selected::Item item_of(OccupancyCell cell, OccupancyShape shape, const Framing& framing) {
  return {framing.to_dataset(shape.point(cell, {0.5F, 0.5F, 0.5F}).as<double>()),
          shape.cell_size(cell.cascade) / framing.scale};
}

template <typename ItemAt>
Selected select_among(std::size_t count, const Selection& selection, const ItemAt& item_at) {
  const auto items =
      parallel_collect<Selected::Item>(count, kItemsPerThread, [&](std::size_t i, auto& list) {
        const Selected::Item item = item_at(i);
        if (selection.contains(item.center, item.size)) list.push_back(item);
      });
  // Every nth cell of a grid would show as stripes, so each group gives one at random.
  Selected selected{items.size()};
  const std::size_t group = items.size() / kMostSampledItems + 1;
  for (std::size_t first = 0; first + group <= items.size(); first += group) {
    selected.sample.push_back(items[first + scramble(static_cast<std::uint32_t>(first)) % group]);
  }
  return selected;
}

}  // namespace

Selected Selected::of(const Selection& selection, const OpenModel& model) {
  if (model.shows_splats()) {
    const Uncropped whole(model.engine());
    const std::vector<Splat> splats = model.as<SplatModel>()->cloud().splats;
    return select_among(splats.size(), selection,
                        [&](std::size_t i) { return Item{splats[i].shape.position.as<double>()}; });
  }
  auto& field = model.require<Testbed>("have parts selected");
  const OccupiedCells occupied = field.occupied_cells();
  const OccupancyShape shape{occupied.log2_side, occupied.cascades};
  return select_among(occupied.cells.size(), selection, [&](std::size_t i) {
    return item_of(occupied.cells[i], shape, field.framing());
  });
}

std::vector<OccupancyCell> cells_in(const Selection& selection, Testbed& field) {
  const OccupiedCells occupied = field.occupied_cells();
  const OccupancyShape shape{occupied.log2_side, occupied.cascades};
  const Framing& framing = field.framing();
  return parallel_collect<OccupancyCell>(
      shape.cells(), kItemsPerThread, [&](std::size_t i, auto& cells) {
        const OccupancyCell cell = shape.cell(static_cast<int>(i));
        if (shape.is_covered(cell)) return;
        const Selected::Item item = item_of(cell, shape, framing);
        if (selection.contains(item.center, item.size)) cells.push_back(cell);
      });
}

}  // namespace hashlight
