#include "extract/region.h"

#include <algorithm>

#include "core/fail.h"
#include "device/parallel.h"
#include "nerf/model/occupancy.h"
#include "scene/framing.h"

namespace hashlight {

Region Region::of(const CropBox& box, int resolution) {
  const double cell = std::max({box.size.x, box.size.y, box.size.z}) / resolution;
  if (!(cell > 0)) fail("cannot export: the crop box is empty; widen it");
  const auto cells = [&](double side) {
    return std::max(static_cast<int>(std::lround(side / cell)), 1);
  };
  const Vec3i size{cells(box.size.x), cells(box.size.y), cells(box.size.z)};
  return {box.center - box.axes * (size - 1).as<double>() * (cell / 2), box.axes, cell, size};
}

Region Region::of(const Field& field, int resolution) {
  if (field.crop()) return of(*field.crop(), resolution);
  // Far past the cameras there is only backdrop, which would take most of the cells.
  const Framing& framing = field.framing();
  const double reach = length(framing.to_model(field.home_view().pose.position) - kModelCenter);
  const double side = std::clamp(2 * reach, 1.0, 1.0 * framing.extent) / framing.scale;
  return of({framing.to_dataset(kModelCenter), {side, side, side}}, resolution);
}

std::vector<Ball> occupied_balls(Field& field, const Region& region) {
  const OccupiedCells occupied = field.occupied_cells();
  const OccupancyShape shape{occupied.log2_side, occupied.cascades};
  const Framing& framing = field.framing();
  const auto half_diagonal = static_cast<float>(std::sqrt(0.75) / framing.scale / region.cell);
  return parallel_collect<Ball>(occupied.cells.size(), 1 << 14, [&](std::size_t i, auto& balls) {
    const OccupancyCell cell = occupied.cells[i];
    const Vec3d center = framing.to_dataset(shape.point(cell, {0.5F, 0.5F, 0.5F}).as<double>());
    const Ball ball{region.from_dataset(center), half_diagonal * shape.cell_size(cell.cascade)};
    if (region.contains(ball.center, ball.radius)) balls.push_back(ball);
  });
}

BackendChoice backend_of(const Field& field) {
  return field.device().backend == "cuda" ? BackendChoice::kCuda : BackendChoice::kCpu;
}

}  // namespace hashlight
