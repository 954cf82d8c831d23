// Vertices under optimisation. They follow the shading, the texture and the outlines in the photos,
// and keep the total variation of their normals low, which flattens lumps and spares edges. Steps
// are smoothed by the mesh's Laplacian, as in Nicolet, Jacobson and Jakob, "Large Steps in Inverse
// Rendering of Geometry", 2021.
#pragma once

#include "asset/model/shading.h"
#include "path_tracer/model/boundary.h"

namespace hashlight::fitting {

/// A face, as one of its corners sees it.
struct Wedge {
  std::uint32_t next = 0, previous = 0;
};

/// The mesh without the cuts between its charts, whose vertices are called nodes here.
struct ShapeView {
  const PackedFace* faces = nullptr;
  const std::uint32_t* twins = nullptr;   ///< As for `EdgeOutline`.
  const std::uint32_t* starts = nullptr;  ///< Of each node's wedges, and then their end.
  const Wedge* wedges = nullptr;
  Vec3* positions = nullptr;
  Texel* normals = nullptr;  ///< Alpha is the length of the sum of the faces' area normals.
  VertexGradient* gradients = nullptr;
  /// The running mean of how hard the pixels tug at a normal, in whichever direction.
  float* unrest = nullptr;

  template <typename Visit>
  HL_HOST_DEVICE void each_wedge(std::uint32_t node, const Visit& visit) const {
    for (std::uint32_t i = starts[node]; i < starts[node + 1]; ++i) visit(wedges[i]);
  }
};

/// Moves the gradient of a vertex to its node.
struct CollectVertexGradient {
  ShapeView shape;
  const std::uint32_t* nodes = nullptr;
  VertexGradient* of_vertices = nullptr;

  HL_HOST_DEVICE void operator()(std::uint32_t vertex) const {
    VertexGradient& sum = shape.gradients[nodes[vertex]];
    add_atomically(sum.position, of_vertices[vertex].position.rgb);
    add_atomically(sum.normal, of_vertices[vertex].normal.rgb);
    add_atomically(sum.normal.alpha, of_vertices[vertex].normal.alpha);
    of_vertices[vertex] = {};
  }
};

/// Where a half-edge is a silhouette in a cut-out photo, draws it to where the alpha is a half.
struct FollowOutline {
  ShapeView shape;
  SceneView scene;
  PhotoSet photos;
  std::uint32_t seed = 0;
  int views = 0;     ///< That each edge tries.
  float weight = 0;  ///< For each unit of length.
  /// A mesh may lack parts on purpose, so it only grows towards an outline that is this near.
  float reach = 0;

  HL_HOST_DEVICE void operator()(std::uint32_t index) const {
    if (shape.twins[index] < index) return;
    const HalfEdge edge = HalfEdge::at(shape.faces, index);
    const Vec3 from = shape.positions[edge.from], to = shape.positions[edge.to];
    Random random(~seed, index);
    HL_ROLLED
    for (int i = 0; i < views; ++i) {
      const PhotoView& photo = photos.any(random);
      const float along = random.uniform();
      const Vec3 point = from + (to - from) * along;
      const EdgeOutline outline(shape.faces, shape.positions, shape.twins, index,
                                unit(point - photo.camera.position));
      if (!outline.is_silhouette || !(outline.length > 0)) continue;
      const Vec3 gradient = outline.across * (shortfall(photo, point, -outline.across) * weight *
                                              outline.length / static_cast<float>(views));
      if (gradient == Vec3{} || !is_finite(gradient)) continue;
      add_atomically(shape.gradients[edge.from].position, gradient * (1 - along));
      add_atomically(shape.gradients[edge.to].position, gradient * along);
    }
  }

 private:
  /// From −½, where the point is outside the photo's outline, to ½, where the mesh ends too soon.
  HL_HOST_DEVICE float shortfall(const PhotoView& photo, Vec3 point, Vec3 outwards) const {
    const float alpha = photo.alpha_at(point);
    if (alpha < 0) return 0;
    if (alpha <= 0.5F) return alpha - 0.5F;
    const Vec3 eye = photo.camera.position;
    const Vec3 pixel = outwards * (length(point - eye) / photo.camera.intrinsics.fx);
    const auto is_inside = [&](Vec3 offset) { return photo.alpha_at(point + offset) > 0.5F; };
    if (is_inside(pixel * 3) && is_inside(outwards * reach)) return 0;
    return scene.blocks({{eye, unit(point + pixel * 0.02F - eye)}}) ? 0 : alpha - 0.5F;
  }
};

/// Where the two sides of a thin wall have passed through each other, pushes them back.
struct UncrossWall {
  Batch batch;
  VertexGradient* of_vertices = nullptr;
  float weight = 0, thickness = 0;

  HL_HOST_DEVICE void operator()(std::uint32_t pixel) const {
    const std::uint32_t item = pixel * Batch::kPointsInPixel + batch.seed % Batch::kPointsInPixel;
    const Ray ray = batch.points[item].ray;
    const Hit first = batch.points[item].hit;
    if (!first.exists() || !shows_back(ray, first) || batch.pixel_of(item).photo == nullptr) return;
    const Hit second =
        batch.scene.trace({{ray.at(first.distance + thickness / 100), ray.direction}, thickness});
    if (!second.exists() || shows_back(ray, second)) return;
    push_outwards(first);
    push_outwards(second);
  }

 private:
  HL_HOST_DEVICE Vec3 area_normal(const Hit& hit) const {
    return corners_of(batch.scene.positions, batch.scene.faces[hit.face]).area_normal();
  }
  HL_HOST_DEVICE bool shows_back(const Ray& ray, const Hit& hit) const {
    return dot(area_normal(hit), ray.direction) > 0;
  }
  HL_HOST_DEVICE void push_outwards(const Hit& hit) const {
    const PackedFace face = batch.scene.faces[hit.face];
    const Corners<float> shares = shares_of(unit(area_normal(hit)) * -weight, hit.weights);
    if (!is_finite(shares.a)) return;
    add_atomically(of_vertices[face.a].position, shares.a);
    add_atomically(of_vertices[face.b].position, shares.b);
    add_atomically(of_vertices[face.c].position, shares.c);
  }
};

/// Adds the gradient of the normals' variation, and then turns a normal's gradient into that of the
/// area normals whose sum it follows.
struct DifferentiateNormal {
  ShapeView shape;
  float weight = 0;  ///< For each unit of length, and of unrest per area.

  HL_HOST_DEVICE void operator()(std::uint32_t node) const {
    // Turns below the first count by their square, and those above the second hardly count.
    constexpr float kGentle = 0.04F, kCrease = 0.35F;
    const Texel own = shape.normals[node];
    Vec3 gradient = shape.gradients[node].normal.rgb;
    shape.each_wedge(node, [&](Wedge wedge) {
      const Texel other = shape.normals[wedge.next];
      const Vec3 turn = own.rgb - other.rgb;
      const float unrest =
          6 * (shape.unrest[node] + shape.unrest[wedge.next]) / (own.alpha + other.alpha);
      const float width = root(lesser(own.alpha, other.alpha)) / 3;
      const float squared = dot(turn, turn);
      gradient += turn * (weight * unrest * width / root(squared + square(kGentle)) /
                          (1 + squared / square(kCrease)));
    });
    gradient = (gradient - own.rgb * dot(own.rgb, gradient)) / own.alpha;
    shape.gradients[node].normal.rgb = is_finite(gradient) ? gradient : Vec3{};
  }
};

struct DifferentiatePosition {
  ShapeView shape;
  Vec3* of_positions = nullptr;

  HL_HOST_DEVICE void operator()(std::uint32_t node) const {
    const auto of_area = [&](std::uint32_t at) { return shape.gradients[at].normal.rgb; };
    Vec3 gradient = shape.gradients[node].position.rgb;
    shape.each_wedge(node, [&](Wedge wedge) {
      gradient += cross(shape.positions[wedge.next] - shape.positions[wedge.previous],
                        of_area(node) + of_area(wedge.next) + of_area(wedge.previous));
    });
    of_positions[node] = gradient;
  }
};

/// One of Jacobi's sweeps towards the x of (1 + `stiffness`·Laplacian)·x = `rough`.
struct SmoothNode {
  ShapeView shape;
  const Vec3 *rough = nullptr, *before = nullptr;
  Vec3* after = nullptr;
  float stiffness = 0;

  HL_HOST_DEVICE void operator()(std::uint32_t node) const {
    Vec3 sum = rough[node];
    float weight = 1;
    shape.each_wedge(node, [&](Wedge wedge) {
      sum += (before[wedge.next] + before[wedge.previous]) * (stiffness / 2);
      weight += stiffness;
    });
    after[node] = sum / weight;
  }
};

/// Adam, with one second moment for the three axes, so that they do not show in the result.
struct NormalizeNodeGradient {
  const Vec3* gradients = nullptr;
  Texel* moments = nullptr;
  Vec3* steps = nullptr;
  float beta1 = 0, beta2 = 0, correction = 0;
  float epsilon = 0;  ///< Keeps still what the photos hardly show.

  HL_HOST_DEVICE void operator()(std::uint32_t node) const {
    const Vec3 gradient = gradients[node];
    const Texel next{gradient + (moments[node].rgb - gradient) * beta1,
                     mix(dot(gradient, gradient), moments[node].alpha, beta2)};
    moments[node] = next;
    steps[node] = next.rgb * (-correction / (std::sqrt(next.alpha) + epsilon));
  }
};

/// Adam's steps do not shrink with the gradient, so a faint but steady tug would carry a node any
/// distance. So its displacement decays, as a weight does in AdamW.
struct MoveNode {
  ShapeView shape;
  const Vec3* steps = nullptr;
  float rate = 0;
  const Vec3* first_positions = nullptr;
  float reach = 0;  ///< Where a node comes to rest if all its gradients agree.

  HL_HOST_DEVICE void operator()(std::uint32_t node) const {
    const Vec3 displacement = shape.positions[node] - first_positions[node];
    shape.positions[node] += (steps[node] - displacement / reach) * lesser(rate, reach);
    shape.unrest[node] = mix(shape.unrest[node], shape.gradients[node].normal.alpha, 0.1F);
    shape.gradients[node] = {};
  }
};

struct FindNormal {
  ShapeView shape;

  HL_HOST_DEVICE void operator()(std::uint32_t node) const {
    const Vec3* const at = shape.positions;
    Vec3 sum;
    shape.each_wedge(node, [&](Wedge wedge) {
      sum += Corners<float>{at[node], at[wedge.next], at[wedge.previous]}.area_normal();
    });
    if (length(sum) > 0) shape.normals[node] = {unit(sum), length(sum)};
  }
};

/// Gives a vertex the position and normal of its node.
struct PlaceVertex {
  ShapeView shape;
  const std::uint32_t* nodes = nullptr;
  Vec3 *positions = nullptr, *normals = nullptr;

  HL_HOST_DEVICE void operator()(std::uint32_t vertex) const {
    positions[vertex] = shape.positions[nodes[vertex]];
    normals[vertex] = shape.normals[nodes[vertex]].rgb;
  }
};

}  // namespace hashlight::fitting
