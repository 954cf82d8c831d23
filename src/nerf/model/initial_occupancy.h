// The occupancy grid before training: a cell is occupied if a camera sees it, and none has it in
// the clear. Cells are decided a block at a time, and most photos are ruled out for a whole block
// at once, so the cost is not cells × photos.
#pragma once

#include "nerf/model/occupancy.h"

namespace hashlight {

/// A ball around a cube of cells.
struct CellBall {
  Vec3 center;
  float radius = 0;

  HL_HOST_DEVICE static CellBall around(OccupancyShape shape, OccupancyCell first, int side) {
    const auto cells = static_cast<float>(side);
    return {shape.point(first, Vec3{} + cells / 2), 0.87F * cells * shape.cell_size(first.cascade)};
  }
  HL_HOST_DEVICE bool is_within(float reach, const TrainingPhoto& photo) const {
    const Vec3 offset = center - photo.camera.position;
    return reach > 0 && dot(offset, offset) < reach * reach;
  }
};

/// What the photos so far have said of one cell.
struct InitialCell {
  CellBall ball;
  bool covered = false, seen = false, cleared = false;

  HL_HOST_DEVICE static InitialCell at(OccupancyShape shape, OccupancyCell cell) {
    return {CellBall::around(shape, cell, 1), shape.is_covered(cell)};
  }

  HL_HOST_DEVICE void look(const TrainingPhoto& photo) {
    cleared = cleared || ball.is_within(photo.clear_radius - ball.radius, photo);
    seen = seen || photo.camera.sees(ball.center, ball.radius);
  }
  /// Whether a photo could still change it by seeing it, or by clearing it.
  HL_HOST_DEVICE bool awaits_sight() const { return awaits_clearing() && !seen; }
  HL_HOST_DEVICE bool awaits_clearing() const { return !covered && !cleared; }

  HL_HOST_DEVICE float thickness() const {
    if (covered) return 0;
    return seen && !cleared ? 0.02F : kUnseen;
  }
};

struct CellBlock {
  static constexpr int kLog2Side = 3, kSide = 1 << kLog2Side, kCells = kSide * kSide * kSide;

  OccupancyCell first;
  CellBall ball;

  HL_HOST_DEVICE static int count(OccupancyShape shape) { return shape.cells() / kCells; }
  HL_HOST_DEVICE static CellBlock at(OccupancyShape shape, int index) {
    const OccupancyCell block = OccupancyShape{shape.log2_side - kLog2Side}.cell(index);
    const OccupancyCell first{block.cascade, block.at * kSide};
    return {first, CellBall::around(shape, first, kSide)};
  }
  HL_HOST_DEVICE OccupancyCell cell(int index) const {
    return {first.cascade, first.at + OccupancyShape{kLog2Side}.cell(index).at};
  }

  /// Whether `photo` may clear one of its cells, or, if `sight_matters`, see one.
  HL_HOST_DEVICE bool concerns(const TrainingPhoto& photo, bool sight_matters) const {
    if (photo.clear_radius > 0 && ball.is_within(photo.clear_radius + ball.radius, photo)) {
      return true;
    }
    // `sees` judges a ball by its centre, which is too strict near a camera and at wide angles.
    const float reach = 3 * ball.radius;
    return sight_matters && (ball.is_within(reach, photo) || photo.camera.sees(ball.center, reach));
  }
};

}  // namespace hashlight
