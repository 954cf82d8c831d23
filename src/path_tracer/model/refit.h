// The jobs that fit a BVH of a given shape to the vertices' current positions.
#pragma once

#include "path_tracer/model/scene_view.h"

namespace hashlight::tracing {

/// A box that starts inside out, and grows.
struct GrowingBox {
  Vec3 low{kFar, kFar, kFar}, high{-kFar, -kFar, -kFar};

  HL_HOST_DEVICE void add(const GrowingBox& box) {
    low = {lesser(low.x, box.low.x), lesser(low.y, box.low.y), lesser(low.z, box.low.z)};
    high = {greater(high.x, box.high.x), greater(high.y, box.high.y), greater(high.z, box.high.z)};
  }
  HL_HOST_DEVICE void add(Vec3 point) { add(GrowingBox{point, point}); }
};

/// Copies one face's corners to its place among the leaves.
struct GatherTriangles {
  const int* order = nullptr;  ///< The face at each place.
  const PackedFace* faces = nullptr;
  const Vec3* positions = nullptr;
  BvhTriangle* triangles = nullptr;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t place) const {
    const int face = order[place];
    const auto [a, b, c] = corners_of(positions, faces[face]);
    triangles[place] = {{{a.x, b.x, c.x, face}, {a.y, b.y, c.y, face}, {a.z, b.z, c.z, face}}};
    return 0;
  }
};

/// Finds the box of one child of one level's nodes. Deeper levels must have been fitted.
struct FitBoxes {
  BvhNode* nodes = nullptr;
  const BvhTriangle* triangles = nullptr;
  std::uint32_t first_node = 0;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t item) const {
    BvhNode& node = nodes[first_node + item / 4];
    const std::uint32_t lane = item % 4;
    const int child = node.children.at[lane];
    const auto [low, high] = child >= 0 ? box_of(nodes[child]) : box_of(Leaf::of(child));
    const float planes[6] = {low.x, high.x, low.y, high.y, low.z, high.z};
    for (int i = 0; i < 6; ++i) node.planes[i].at[lane] = planes[i];
    return 0;
  }

 private:
  HL_HOST_DEVICE static GrowingBox box_of(const BvhNode& node) {
    const Lanes* const p = node.planes;
    GrowingBox box;
    for (int i = 0; i < 4; ++i) {
      box.add(
          GrowingBox{{p[0].at[i], p[2].at[i], p[4].at[i]}, {p[1].at[i], p[3].at[i], p[5].at[i]}});
    }
    return box;
  }

  HL_HOST_DEVICE GrowingBox box_of(Leaf leaf) const {
    GrowingBox box;
    if (leaf.count == 0) return box;
    for (int i = 0; i < leaf.count; ++i) {
      const BvhTriangle::Axis* const axes = triangles[leaf.first + i].axes;
      box.add(Vec3{axes[0].a, axes[1].a, axes[2].a});
      box.add(Vec3{axes[0].b, axes[1].b, axes[2].b});
      box.add(Vec3{axes[0].c, axes[1].c, axes[2].c});
    }
    const float slack = kBoxSlack * greater(max_component(box.high), -min_component(box.low));
    return {box.low - slack, box.high + slack};
  }
};

}  // namespace hashlight::tracing
