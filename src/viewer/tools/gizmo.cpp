#include "viewer/tools/gizmo.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "math/rotation.h"

namespace hashlight::viewer {
namespace {

constexpr int kRingPieces = 48;

ImU32 handle_color(int axis, bool hovered) { return hovered ? IM_COL32_WHITE : kAxisColors[axis]; }

/// A straight stretch of a handle, as it lies on screen.
struct Stretch {
  Vec2 start, span;

  static std::optional<Stretch> of(Vec3d from, Vec3d to, const Overlay& overlay) {
    const auto a = overlay.project(from), b = overlay.project(to);
    if (!a || !b) return std::nullopt;
    return Stretch{*a, {b->x - a->x, b->y - a->y}};
  }

  Vec2 at(float share) const { return {start.x + span.x * share, start.y + span.y * share}; }

  /// How many of its lengths `motion` covers. One that points at the viewer counts as `shortest`,
  /// or it would leap.
  float shares_in(Vec2 motion, float shortest) const {
    return (motion.x * span.x + motion.y * span.y) /
           std::max(span.x * span.x + span.y * span.y, shortest * shortest);
  }

  bool is_under(Vec2 place) const {
    const float share = shares_in({place.x - start.x, place.y - start.y}, 1e-3F);
    return distance_between(place, at(std::clamp(share, 0.0F, 1.0F))) < em(0.45F);
  }
};

std::optional<Pose> drag_arrow(Pose pose, int axis, double size, const Overlay& overlay,
                               Pointer& pointer) {
  const Vec3d arrow = pose.rotation * kUnitAxes[axis] * size;
  const auto stretch = Stretch::of(pose.position, pose.position + arrow, overlay);
  if (!stretch) return std::nullopt;
  const auto grip = pointer.offer_drag("arrow", axis, stretch->is_under(pointer.at()));
  const ImU32 color = handle_color(axis, grip.hovered);
  const Vec3d neck = pose.position + arrow * 0.8;
  overlay.line(pose.position, neck, color, 2.5F, Behind::kDim);
  for (int spoke = 0; spoke < 12; ++spoke) {  // Together they look like a cone.
    const Vec3d out = turn_about(normalize(arrow), spoke * std::numbers::pi / 6) *
                      (pose.rotation * kUnitAxes[(axis + 1) % 3]);
    overlay.line(neck + out * (0.06 * size), pose.position + arrow, color, 2, Behind::kDim);
  }
  if (!grip.held) return std::nullopt;
  pose.position += arrow * stretch->shares_in(pointer.moved(), em(1));
  return pose;
}

/// The piece that was grabbed turns with the ring, so it stays under the pointer.
std::optional<Pose> drag_ring(Pose pose, int axis, double size, const Overlay& overlay,
                              Pointer& pointer) {
  constexpr double kPieceAngle = 2 * std::numbers::pi / kRingPieces;
  const Vec3d pole = normalize(pose.rotation * kUnitAxes[axis]);
  const Vec3d spoke = pose.rotation * kUnitAxes[(axis + 1) % 3] * size;
  std::array<Vec3d, kRingPieces + 1> ring;
  for (int i = 0; i <= kRingPieces; ++i) {
    ring[i] = pose.position + turn_about(pole, i * kPieceAngle) * spoke;
  }
  bool hovered = false;
  std::optional<double> angle;
  for (int i = 0; i < kRingPieces; ++i) {
    const auto piece = Stretch::of(ring[i], ring[i + 1], overlay);
    if (!piece) continue;
    const auto grip =
        pointer.offer_drag("ring", axis * kRingPieces + i, piece->is_under(pointer.at()));
    hovered = hovered || grip.hovered;
    if (grip.held) angle = kPieceAngle * piece->shares_in(pointer.moved(), em(0.25F));
  }
  for (int i = 0; i < kRingPieces; ++i) {
    overlay.line(ring[i], ring[i + 1], handle_color(axis, hovered), 2.5F, Behind::kDim);
  }
  if (!angle) return std::nullopt;
  pose.rotation = turn_about(pole, *angle) * pose.rotation;
  return pose;
}

bool pointer_moved(const Pointer& pointer) {
  return pointer.moved().x != 0 || pointer.moved().y != 0;
}

}  // namespace

std::optional<Pose> pose_gizmo(const Pose& pose, GizmoMode mode, const Overlay& overlay,
                               Pointer& pointer) {
  const double size = overlay.length_at(pose.position, em(4.5F));
  const auto drag = mode == GizmoMode::kMove ? drag_arrow : drag_ring;
  std::optional<Pose> dragged;
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto result = drag(pose, axis, size, overlay, pointer)) dragged = result;
  }
  return pointer_moved(pointer) ? dragged : std::nullopt;
}

std::optional<CropBox> face_gizmo(const CropBox& box, double shortest, const Overlay& overlay,
                                  Pointer& pointer) {
  std::optional<CropBox> dragged;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const Vec3d outward = box.axes * kUnitAxes[axis] * (face % 2 == 0 ? 1.0 : -1.0);
    const double side = dot(box.size, kUnitAxes[axis]);
    const Vec3d middle = box.center + outward * (side / 2);
    const double probe = overlay.length_at(middle, em(1));
    const auto stretch = Stretch::of(middle, middle + outward * probe, overlay);
    if (!stretch) continue;
    const auto grip =
        pointer.offer_drag("face", face, distance_between(stretch->start, pointer.at()) < em(0.7F));
    overlay.point(middle, em(0.36F), handle_color(axis, grip.hovered), Behind::kDim);
    if (!grip.held || !pointer_moved(pointer)) continue;
    const double growth =
        std::max(probe * stretch->shares_in(pointer.moved(), em(0.25F)), shortest - side);
    dragged = {box.center + outward * (growth / 2), box.size + kUnitAxes[axis] * growth, box.axes};
  }
  return dragged;
}

}  // namespace hashlight::viewer
