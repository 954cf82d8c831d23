#include "hashlight/cleanup.h"

#include <algorithm>

#include "core/fail.h"
#include "device/parallel.h"
#include "extract/region.h"
#include "mesh/disjoint_sets.h"
#include "nerf/model/occupancy.h"
#include "scene/checks.h"

namespace hashlight {
namespace {

constexpr Vec3 kCellMiddle{0.5F, 0.5F, 0.5F};
/// A camera's foreground reaches this share of its way to the model's centre.
constexpr float kForeground = 0.5F;

// Cells are voxels whose batch is their cascade.
OccupancyCell cell_of(const Voxel& voxel) { return {voxel.batch, voxel.at}; }

/// How many cells lie between this one and its cascade's wall; negative outside.
int room_to_wall(OccupancyShape shape, Vec3i at) {
  const Vec3i from_end = -at + (shape.side() - 1);
  return std::min({at.x, at.y, at.z, from_end.x, from_end.y, from_end.z});
}

bool is_real_cell(OccupancyShape shape, const Voxel& voxel) {
  return room_to_wall(shape, voxel.at) >= 0 && !shape.is_covered(cell_of(voxel));
}

std::vector<RayCamera> training_cameras(const Scene* scene, const Field& field) {
  std::vector<RayCamera> cameras;
  if (scene == nullptr) return cameras;
  check_scene(*scene);
  for (const Frame& frame : scene->frames) {
    if (frame.split != Split::kTrain) continue;
    cameras.push_back(RayCamera::from(field.refined(frame.camera), field.framing()));
  }
  return cameras;
}

/// Training explains what it cannot match in a photo by fog that only that camera sees. Far from
/// the cameras, what few of them see is more likely the edge of the backdrop.
bool is_barely_seen(Vec3 point, std::span<const RayCamera> cameras, int min_views) {
  int views = 0;
  bool in_foreground = false;
  for (const RayCamera& camera : cameras) {
    if (!camera.sees(point, 0)) continue;
    if (++views >= min_views) return false;
    in_foreground |= length(point - camera.position) < kForeground * length(camera.position - 0.5F);
  }
  return in_foreground;
}

/// For each of `cells`, the number of cells in its connected piece.
std::vector<int> piece_sizes(std::span<const Voxel> cells, OccupancyShape shape,
                             BackendChoice backend) {
  // A cell at its cascade's wall meets the next cascade through the cell there that covers it.
  const auto bridge = [&](const Voxel& cell) {
    const bool at_wall = cell.batch + 1 < shape.cascades && room_to_wall(shape, cell.at) == 0;
    const Vec3i halved{cell.at.x / 2, cell.at.y / 2, cell.at.z / 2};
    return at_wall ? Voxel{cell.batch + 1, halved + shape.side() / 4} : cell;
  };
  std::vector<Voxel> nodes(cells.begin(), cells.end());
  std::ranges::transform(cells, std::back_inserter(nodes), bridge);
  const Lattice lattice(nodes, backend);

  DisjointSets pieces(lattice.size());
  for (const Voxel& cell : cells) pieces.join(lattice.find(cell), lattice.find(bridge(cell)));
  // Touching is mutual, so one side of x is enough.
  constexpr Kernel kBehind{.size = {2, 3, 3}, .padding = {1, 1, 1}};
  constexpr std::size_t kRowsAtOnce = 1 << 18;
  for (std::size_t first = 0; first < lattice.size(); first += kRowsAtOnce) {
    const auto some = lattice.voxels().subspan(first, lesser(kRowsAtOnce, lattice.size() - first));
    for (const RowPair pair : lattice.pair_lists(lattice.neighbors(some, kBehind)).pairs) {
      pieces.join(pair.gather, first + pair.scatter);
    }
  }

  std::vector<int> totals(lattice.size());
  for (const Voxel& cell : cells) ++totals[pieces.root(lattice.find(cell))];
  std::vector<int> sizes;
  for (const Voxel& cell : cells) sizes.push_back(totals[pieces.root(lattice.find(cell))]);
  return sizes;
}

}  // namespace

Floaters find_floaters(Field& field, const Scene* scene, const FloaterOptions& options) {
  if (!(options.max_share >= 0 && options.max_share <= 1)) {
    fail("a floater cannot have a share of {} of the cells; choose from 0 to 1", options.max_share);
  }
  const OccupiedCells occupied = field.occupied_cells();
  const OccupancyShape shape{occupied.log2_side, occupied.cascades};
  const BackendChoice backend = backend_of(field);

  const std::vector<RayCamera> cameras = training_cameras(scene, field);
  const int min_views = lesser(options.min_views, static_cast<int>(cameras.size()) / 2);
  std::vector<std::uint8_t> barely_seen(occupied.cells.size());
  parallel_for(barely_seen.size(), 1024, [&](std::size_t i) {
    const Vec3 point = shape.point(occupied.cells[i], kCellMiddle);
    barely_seen[i] = is_barely_seen(point, cameras, min_views) ? 1 : 0;
  });
  std::vector<Voxel> floating;
  std::vector<Voxel> seen;
  for (std::size_t i = 0; i < barely_seen.size(); ++i) {
    const auto [cascade, at] = occupied.cells[i];
    (barely_seen[i] != 0 ? floating : seen).push_back({cascade, at});
  }

  const std::vector<int> sizes = piece_sizes(seen, shape, backend);
  const int largest = sizes.empty() ? 0 : std::ranges::max(sizes);
  const int enough = lesser(largest, static_cast<int>(options.max_share * seen.size()));
  std::vector<Voxel> solid;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    (sizes[i] < enough ? floating : solid).push_back(seen[i]);
  }

  const Lattice kept(solid, backend);
  const Lattice around = Lattice(floating, backend).transposed(kTouching);
  Floaters floaters{.occupied = floating.size()};
  for (const Voxel& voxel : around.voxels()) {
    if (is_real_cell(shape, voxel) && kept.find(voxel) < 0)
      floaters.cells.push_back(cell_of(voxel));
  }
  return floaters;
}

std::vector<OccupancyCell> cells_in_ball(Field& field, Vec3d center, double radius) {
  const OccupiedCells occupied = field.occupied_cells();
  const OccupancyShape shape{occupied.log2_side, occupied.cascades};
  const Vec3 middle = field.framing().to_model(center).as<float>();
  const auto reach = static_cast<float>(radius * field.framing().scale);
  return parallel_collect<OccupancyCell>(shape.cells(), 1 << 16, [&](std::size_t i, auto& cells) {
    const OccupancyCell cell = shape.cell(static_cast<int>(i));
    const float half = shape.cell_size(cell.cascade) / 2;
    const Vec3 gap = each(shape.point(cell, kCellMiddle) - middle,
                          [&](float v) { return greater(std::abs(v) - half, 0.0F); });
    if (dot(gap, gap) <= square(reach) && !shape.is_covered(cell)) cells.push_back(cell);
  });
}

}  // namespace hashlight
