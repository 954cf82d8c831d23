// Where a ray takes its samples: at whole steps from its entry into the scene cube, leaving out
// those in empty cells.
#pragma once

#include <cstdint>

#include "nerf/model/composite.h"
#include "nerf/model/occupancy.h"

namespace hashlight {

inline constexpr int kMaxRaySteps = 1 << 14;

/// The step rule. Steps have a fixed length near the camera. In a scene larger than the unit cube
/// they then grow in proportion to distance, as a pixel's footprint does.
struct Stepper {
  float min_step = kBaseStep;
  float log_growth = 0;       ///< Of the distance, per step.
  float growth = 0;           ///< exp(log_growth) − 1.
  float fixed_steps = 1e30F;  ///< Steps before growth starts.
  bool sky = false;           ///< A path's last step is the sky.

  static Stepper of(float step_scale, int extent, bool sky = false) {
    if (extent == 1) return {.min_step = kBaseStep * step_scale, .sky = sky};
    const float log_growth = std::log1p(1.0F / 256) * step_scale;
    return {kBaseStep * step_scale, log_growth, std::expm1(log_growth), 1 / log_growth, sky};
  }

  /// Of a path with so many `steps`.
  HL_HOST_DEVICE bool is_sky(int step, int steps) const { return sky && step == steps - 1; }

  HL_HOST_DEVICE float distance(float steps) const {
    if (steps <= fixed_steps) return steps * min_step;
    return fixed_steps * min_step * std::exp((steps - fixed_steps) * log_growth);
  }
  /// The inverse of `distance`.
  HL_HOST_DEVICE float steps(float distance) const {
    const float linear = distance / min_step;
    return linear <= fixed_steps ? linear : fixed_steps * (1 + std::log(linear * log_growth));
  }
  /// The length of the step that starts at `distance`.
  HL_HOST_DEVICE float length(float distance) const { return greater(min_step, growth * distance); }
};

/// A ray's way through the scene cube. Its steps are numbered from 0 to `end` − 1.
struct RayPath {
  Ray ray;
  float start = 0;  ///< Step 0, as a `Stepper` counts from the origin.
  int end = 0;
};

/// One step of a path.
struct PathSample {
  Vec3 point;      ///< In the unit cube.
  float distance;  ///< From the camera.
  float length;    ///< `kEndless` for the sky.
};

/// Consecutive steps that are all in occupied cells, or all in empty ones.
struct Stretch {
  bool occupied;
  int end;  ///< The step after them, which may be past the path's end.
};

/// A place on a path. After taking a sample, increment `step`.
struct PathCursor {
  int step = 0;
  int occupied_end = 0;  ///< The steps from `step` up to here are known to be occupied.
};

struct Marcher {
  Stepper stepper;
  OccupancyShape shape;
  const Clearance* clearance = nullptr;  ///< [shape.cells()]

  /// `offset` in [0, 1) shifts all samples by that share of a step.
  HL_HOST_DEVICE RayPath enter(const Ray& ray, float offset, RaySpan limits = {}) const {
    const auto [near, far] =
        limits.within(ray.origin - 0.5F, ray.direction, Vec3{} + shape.extent() / 2);
    const int sky_steps = stepper.sky && ray.exists() ? 1 : 0;
    if (!(near < far) || !ray.exists()) return {ray, 0, sky_steps};
    const float start = stepper.steps(near) + offset;
    const float steps = clamp(std::ceil(stepper.steps(far) - start), 0.0F, kMaxRaySteps - 1.0F);
    return {ray, start, static_cast<int>(steps) + sky_steps};
  }

  HL_HOST_DEVICE bool is_sky(const RayPath& path, int step) const {
    return stepper.is_sky(step, path.end);
  }

  /// The sky reads the hash grid's outer faces, by direction alone.
  HL_HOST_DEVICE PathSample sample(const RayPath& path, int step) const {
    const float distance = distance_at(path, step);
    if (is_sky(path, step)) {
      return {path.ray.direction / cube_side_at(path.ray.direction) + 0.5F, distance, kEndless};
    }
    return {shape.to_unit_cube(path.ray.at(distance)), distance, stepper.length(distance)};
  }

  /// As many steps from `step` on as one look at the grid can tell about.
  HL_HOST_DEVICE Stretch stretch(const RayPath& path, int step) const {
    if (is_sky(path, step)) return {true, path.end};
    const float distance = distance_at(path, step);
    const CellPoint located = shape.locate(path.ray.at(distance));
    const Vec3 at = located.at;
    const auto [cascade, cell] = located.cell();
    const auto side = static_cast<float>(shape.side());
    const auto signed_reach = static_cast<float>(clearance[shape.index(located.cell())]);
    const float reach = std::abs(signed_reach);

    // Leave the uniform box around this cell, or the cascade if that comes first.
    const auto to_wall = [&](float position, int whole, float direction) {
      const float within = position - static_cast<float>(whole);
      const float room = direction > 0 ? lesser(reach - within, side - position)
                                       : lesser(reach - 1 + within, position);
      return room / speed(direction);
    };
    const Vec3 direction = path.ray.direction;
    const float cells =
        min_component({to_wall(at.x, cell.x, direction.x), to_wall(at.y, cell.y, direction.y),
                       to_wall(at.z, cell.z, direction.z)});
    const float exit = stepper.steps(distance + cells * shape.cell_size(cascade)) - path.start;
    const int end = greater(step + 1, static_cast<int>(std::ceil(exit)));
    return {signed_reach < 0, stepper.sky ? lesser(end, path.end - 1) : end};
  }

  /// Makes one move towards the next sample. Returns whether `cursor.step` is one, which it may not
  /// be after a jump through empty space, nor at the path's end.
  HL_HOST_DEVICE bool approach(const RayPath& path, PathCursor& cursor) const {
    if (cursor.step < cursor.occupied_end) return true;
    if (cursor.step >= path.end) return false;
    const auto [occupied, end] = stretch(path, cursor.step);
    cursor = occupied ? PathCursor{cursor.step, lesser(end, path.end)} : PathCursor{end, 0};
    return occupied;
  }

  /// Moves on to the first occupied step, if the cursor is not at one. Returns false if none is
  /// left.
  HL_HOST_DEVICE bool seek(const RayPath& path, PathCursor& cursor) const {
    while (cursor.step < path.end) {
      if (approach(path, cursor)) return true;
    }
    return false;
  }

 private:
  HL_HOST_DEVICE float distance_at(const RayPath& path, int step) const {
    return stepper.distance(path.start + static_cast<float>(step));
  }
};

}  // namespace hashlight
