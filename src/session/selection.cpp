#include "session/selection.h"

#include <algorithm>

#include "camera/checks.h"
#include "camera/lens.h"
#include "camera/sub_camera.h"
#include "scene/sightings.h"

namespace hashlight {
namespace {

/// Of a stencil's depth map, which snapshots keep for erased splats.
constexpr int kMostStencilDepthsAcross = 160;
/// The surface's layer reaches this share of its depth to either side, and a thing's size further.
constexpr double kSurfaceLayer = 0.02;

bool is_near_segment(Vec2 pixel, Vec2 from, Vec2 to, float radius) {
  const Vec3 way{to.x - from.x, to.y - from.y}, offset{pixel.x - from.x, pixel.y - from.y};
  const float share = std::clamp(dot(offset, way) / std::max(dot(way, way), 1e-12F), 0.0F, 1.0F);
  return length(offset - way * share) <= radius;
}

bool crosses_to_the_right(Vec2 pixel, Vec2 from, Vec2 to) {
  return (from.y > pixel.y) != (to.y > pixel.y) &&
         pixel.x < from.x + (to.x - from.x) * (pixel.y - from.y) / (to.y - from.y);
}

/// Shrinks the camera's picture to the outline, which moves along.
void fit_picture(Camera& camera, Outline& outline) {
  const auto span = [&](float Vec2::*axis, int pixels) {
    const auto [low, high] = std::ranges::minmax(outline.points, {}, axis);
    const auto end = static_cast<float>(pixels);
    const int first = static_cast<int>(std::clamp(low.*axis - outline.radius, 0.0F, end - 1));
    const int last = static_cast<int>(std::clamp(high.*axis + outline.radius, 0.0F, end - 1));
    for (Vec2& point : outline.points) point.*axis -= static_cast<float>(first);
    return std::pair(first, last - first + 1);
  };
  const auto [left, width] = span(&Vec2::x, camera.intrinsics.width);
  const auto [top, height] = span(&Vec2::y, camera.intrinsics.height);
  camera = part_of(camera, left, top, width, height);
}

bool shape_contains(const Selection::Shape& shape, Vec3d point, double size) {
  if (const auto* stencil = std::get_if<Stencil>(&shape)) return stencil->contains(point, size);
  const auto* const box = std::get_if<CropBox>(&shape);
  return box == nullptr || box->contains(point);
}

}  // namespace

bool Outline::contains(Vec2 pixel) const {
  bool inside = false;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (radius == 0) {
      inside ^= crosses_to_the_right(pixel, points[i], points[(i + 1) % points.size()]);
    } else if (is_near_segment(pixel, points[i], points[i > 0 ? i - 1 : 0], radius)) {
      return true;
    }
  }
  return inside;
}

Stencil Stencil::of(Renderable& model, const Camera& camera, Outline outline, Reach reach) {
  check_camera(camera, kMaxPictureSide);
  const auto is_usable = [](Vec2 point) { return length(point) < 1e6F; };
  if (outline.points.empty() || !std::ranges::all_of(outline.points, is_usable) ||
      !(outline.radius >= 0 && outline.radius < 1e6F)) {
    fail("cannot select: the outline has no points, or lies far outside the picture");
  }
  Stencil stencil{camera, std::move(outline), reach};
  fit_picture(stencil.camera, stencil.outline);
  if (reach == Reach::kThrough) return stencil;
  const Intrinsics& in = stencil.camera.intrinsics;
  const int step = divide_up(std::max(in.width, in.height), kMostStencilDepthsAcross);
  stencil.surface = model.render_depth(
      resized(stencil.camera, divide_up(in.width, step), divide_up(in.height, step)));
  return stencil;
}

bool Stencil::contains(Vec3d point, double size) const {
  const Intrinsics& in = camera.intrinsics;
  const Vec3 local = seen_from(camera.pose, point);
  const double depth = depth_of(in.lens, local);
  if (!(depth > 0)) return false;
  const Vec2 pixel = project(in, local);
  const double u = double{pixel.x} / in.width, v = double{pixel.y} / in.height;
  if (!(u >= 0 && u < 1 && v >= 0 && v < 1) || !outline.contains(pixel)) return false;
  if (reach == Reach::kThrough) return true;

  // Between the depth map's pixels the surface is unknown, so all that are around count.
  const int column = static_cast<int>(u * surface.width),
            row = static_cast<int>(v * surface.height);
  bool is_in_front = true;
  for (int y = std::max(row - 1, 0); y <= std::min(row + 1, surface.height - 1); ++y) {
    for (int x = std::max(column - 1, 0); x <= std::min(column + 1, surface.width - 1); ++x) {
      const double met = surface.depths[y * surface.width + x];
      if (met == 0) continue;
      if (std::abs(depth - met) <= kSurfaceLayer * met + 1.5 * size)
        return reach == Reach::kSurface;
      is_in_front = is_in_front && depth < met;
    }
  }
  return reach == Reach::kInFront && is_in_front;
}

void Selection::combine(SelectMode mode, Shape shape) {
  const bool is_all = std::holds_alternative<Everything>(shape);
  if (mode == SelectMode::kReplace || (is_all && mode != SelectMode::kInvert)) steps_.clear();
  if (mode != SelectMode::kSubtract || !empty()) steps_.push_back({mode, std::move(shape)});
}

bool Selection::contains(Vec3d point, double size) const {
  bool inside = false;
  for (const Step& step : steps_) {
    const bool result =
        step.mode == SelectMode::kInvert ? !inside : step.mode != SelectMode::kSubtract;
    if (result != inside && shape_contains(step.shape, point, size)) inside = result;
  }
  return inside;
}

}  // namespace hashlight
