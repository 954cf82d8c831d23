// The occupancy grid, which tells rays where the field is empty. Cascade k is a cube of side 2^k
// around (½, ½, ½). Each cell has a *thickness*, the recent peak of σ·kBaseStep in it, which makes
// it empty or occupied. Its *clearance* is the Chebyshev distance in cells to the nearest one of
// the other kind, negative if it is occupied. Rays read only that, and cross that many cells at
// once.
#pragma once

#include <bit>
#include <cstdint>

#include "hashlight/cells.h"
#include "math/random.h"
#include "nerf/model/config.h"
#include "train/training_photo.h"

namespace hashlight {

inline constexpr float kBaseStep = 1.7320508F / 1024;
inline constexpr float kUnseen =
    -1;  ///< The thickness of a cell that stays empty: unseen or erased.

using Clearance = std::int8_t;
inline constexpr Clearance kMaxClearance = 16;

/// A point in a cascade, counted in cells from its corner.
struct CellPoint {
  int cascade = 0;
  Vec3 at;

  HL_HOST_DEVICE OccupancyCell cell() const { return {cascade, at.as<int>()}; }
};

/// Cells are ordered by cascade, z, y, then x.
struct OccupancyShape {
  int log2_side = 7;
  int cascades = 1;
  float contraction = 0;  ///< The hash grid's; the cells are not contracted.

  static OccupancyShape of(const Config& config, int extent) {
    return of(config.marching.occupancy_resolution, extent, config.grid.contraction);
  }
  static OccupancyShape of(int resolution, int extent, float contraction = 0) {
    return {std::countr_zero(static_cast<unsigned>(resolution)),
            std::countr_zero(static_cast<unsigned>(extent)) + 1, contraction};
  }

  HL_HOST_DEVICE int side() const { return 1 << log2_side; }
  HL_HOST_DEVICE int cascade_cells() const { return 1 << (3 * log2_side); }
  HL_HOST_DEVICE int cells() const { return cascades * cascade_cells(); }

  HL_HOST_DEVICE int index(OccupancyCell cell) const {
    return ((cell.cascade * side() + cell.at.z) * side() + cell.at.y) * side() + cell.at.x;
  }
  HL_HOST_DEVICE OccupancyCell cell(int index) const {
    const int mask = side() - 1;
    return {index >> (3 * log2_side),
            {index & mask, index >> log2_side & mask, index >> (2 * log2_side) & mask}};
  }

  HL_HOST_DEVICE float cell_size(int cascade) const {
    return static_cast<float>(1 << cascade) / static_cast<float>(side());
  }
  /// The point at `fraction` of the way across a cell.
  HL_HOST_DEVICE Vec3 point(OccupancyCell cell, Vec3 fraction) const {
    return ((cell.at - side() / 2).as<float>() + fraction) * cell_size(cell.cascade) + 0.5F;
  }

  /// A point of the model's frame in the finest cascade that holds it. That is number
  /// ⌊log2 side⌋ + 1 for the cube through it, which is read from the float's exponent.
  HL_HOST_DEVICE CellPoint locate(Vec3 point) const {
    const int cascade = clamp(static_cast<int>(float_bits(cube_side_at(point - 0.5F)) >> 23) - 126,
                              0, cascades - 1);
    const auto across = static_cast<float>(side());
    return {cascade, each((point - 0.5F) / cell_size(cascade) + across / 2,
                          [&](float v) { return clamp(v, 0.0F, across - 1e-3F); })};
  }
  HL_HOST_DEVICE bool contains(Vec3 point) const { return cube_side_at(point - 0.5F) <= extent(); }

  /// Whether the next finer cascade covers the cell.
  HL_HOST_DEVICE bool is_covered(OccupancyCell cell) const {
    const auto inner = [&](int at) { return at >= side() / 4 && at < side() / 4 * 3; };
    return cell.cascade > 0 && inner(cell.at.x) && inner(cell.at.y) && inner(cell.at.z);
  }

  /// Maps the scene cube to the unit cube, on which the hash grid is defined.
  HL_HOST_DEVICE Vec3 to_unit_cube(Vec3 point) const {
    return each(contract(point - 0.5F, contraction) / contracted_side(extent(), contraction) + 0.5F,
                [](float v) { return clamp(v, 0.0F, 1.0F); });
  }
  /// Carries a gradient back through that.
  HL_HOST_DEVICE Vec3 from_unit_cube_gradient(Vec3 point, Vec3 d) const {
    return contract_backward(point - 0.5F, contraction, d) / contracted_side(extent(), contraction);
  }
  HL_HOST_DEVICE float extent() const { return static_cast<float>(1 << (cascades - 1)); }
};

/// One refresh of the thicknesses from the network.
struct OccupancyRefresh {
  std::uint32_t round = 0;  ///< Counts refreshes.
  float decay = 1;
  float gain = 1;  ///< Multiplies the probed densities.
  /// Cells with less thickness are not probed, and so stay empty. The others never fall below it.
  float floor = 0;

  /// Cells at surfaces are probed every round, and the rest take turns by rows.
  HL_HOST_DEVICE bool probes(OccupancyShape shape, int index, float thickness,
                             int clearance) const {
    constexpr std::uint32_t kTurns = 8;
    const bool its_turn = (scramble(index >> shape.log2_side) + round) % kTurns == 0;
    return thickness >= floor && (clearance <= 1 || its_turn) &&
           !shape.is_covered(shape.cell(index));
  }

  /// Where a cell is probed, in the unit cube.
  HL_HOST_DEVICE Vec3 probe_point(OccupancyShape shape, int index) const {
    return shape.to_unit_cube(shape.point(shape.cell(index), Random(round, index).uniform3()));
  }

  HL_HOST_DEVICE float updated(float thickness, float density) const {
    return max_component({floor, thickness * decay, density * kBaseStep * gain});
  }
};

/// The thickness above which a cell is occupied. `mean` is over cascade 0, unseen cells as zero: a
/// field that is still faint everywhere keeps its denser part, and a uniform one keeps all.
HL_HOST_DEVICE float occupancy_threshold(float configured, float mean) {
  return lesser(configured, 0.99F * mean);
}

/// A cell's clearance before it has looked at its neighbours. A covered cell inherits from the
/// finer cascade, so cascades are marked in order. It may be partly empty even so, and no occupied
/// stretch reaches into it.
HL_HOST_DEVICE Clearance mark_cell(OccupancyShape shape, int index, float thickness,
                                   float threshold, const Clearance* marks) {
  bool occupied = thickness > threshold;
  const OccupancyCell cell = shape.cell(index);
  if (!shape.is_covered(cell)) return occupied ? -kMaxClearance : kMaxClearance;
  const Vector3<int> first = (cell.at - shape.side() / 4) * 2;
  for (int child = 0; child < 8; ++child) {
    const Vector3<int> at = first + Vector3<int>{child & 1, child >> 1 & 1, child >> 2};
    occupied = occupied || marks[shape.index({cell.cascade - 1, at})] < 0;
  }
  return occupied ? -1 : kMaxClearance;
}

/// A cell's clearance after looking along one axis. A pass for each axis turns marks into
/// clearances.
HL_HOST_DEVICE Clearance spread_clearance(OccupancyShape shape, int index, int axis,
                                          const Clearance* before) {
  const int stride = 1 << (axis * shape.log2_side);
  const int at = index >> (axis * shape.log2_side) & (shape.side() - 1);
  const int sign = before[index] < 0 ? -1 : 1;
  int best = sign * before[index];
  for (int reach = 1; reach < best; ++reach) {
    const int below = sign * before[index - lesser(reach, at) * stride];
    const int above = sign * before[index + lesser(reach, shape.side() - 1 - at) * stride];
    best = lesser(best, greater(reach, lesser(below, above)));
  }
  return static_cast<Clearance>(sign * best);
}

}  // namespace hashlight
