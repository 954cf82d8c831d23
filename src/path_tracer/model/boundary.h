// The vertices' gradients from the edges at which radiance jumps. A point is drawn on an edge, and
// the rest of the path grows from it in both directions, as in Zhang et al., "Path-Space
// Differentiable Rendering", 2020. A moving edge sweeps an area across the rays that graze it. The
// gradient is that area, in pixels, times the jump.
#pragma once

#include "path_tracer/model/geometry_task.h"

namespace hashlight::tracing {

/// One side of a face: from its corner `index % 3` to the next. Faces that meet in an edge each
/// have a half-edge there, whether or not they share its vertices.
struct HalfEdge {
  std::uint32_t from = 0, to = 0, opposite = 0;  ///< Vertices.

  HL_HOST_DEVICE static HalfEdge at(const PackedFace* faces, std::uint32_t index) {
    const PackedFace face = faces[index / 3];
    if (index % 3 == 0) return {face.a, face.b, face.c};
    return index % 3 == 1 ? HalfEdge{face.b, face.c, face.a} : HalfEdge{face.c, face.a, face.b};
  }
};

/// A half-edge as rays in one direction see it.
struct EdgeOutline {
  Vec3 across;       ///< At right angles to the edge and the rays, towards the half-edge's face.
  float length = 0;  ///< Foreshortened.
  int faces = 0;     ///< That meet in the edge.
  bool is_silhouette = true;  ///< They all lie on one side.

  /// `twins` leads from each half-edge to the next of the same edge, in a ring.
  HL_HOST_DEVICE EdgeOutline(const PackedFace* all_faces, const Vec3* positions,
                             const std::uint32_t* twins, std::uint32_t index, Vec3 direction) {
    const HalfEdge edge = HalfEdge::at(all_faces, index);
    const Vec3 start = positions[edge.from];
    across = cross(positions[edge.to] - start, direction);
    length = root(dot(across, across));
    across = across / std::copysign(length, dot(across, positions[edge.opposite] - start));
    std::uint32_t twin = index;
    do {
      ++faces;
      if (dot(across, positions[HalfEdge::at(all_faces, twin).opposite] - start) < 0) {
        is_silhouette = false;
      }
      twin = twins[twin];
    } while (twin != index);
  }
};

/// A distribution over the half-edges.
struct EdgeTable {
  std::uint32_t count = 0;
  const AliasEntry* table = nullptr;
  const float* chances = nullptr;
  const std::uint32_t* twins = nullptr;

  /// Each of the `items` draws from its own part of the table. That lessens the noise, and gives
  /// neighbouring threads similar rays.
  HL_HOST_DEVICE std::uint32_t sample(std::uint32_t item, std::uint32_t items,
                                      Random& random) const {
    const std::uint64_t place = std::uint64_t{item} * count + random.below(count);
    return sample_from(table, static_cast<std::uint32_t>(place / items), random);
  }
};

/// Where the camera shows a point, if nothing hides it.
struct Sighting {
  int pixel = -1;
  Ray ray;
  float distance = 0;
  float pixels_per_area = 0;  ///< At the point, and across the ray.

  /// The footprint comes from the rays beside the pixel, so it holds for every lens.
  HL_OUT_OF_LINE static Sighting of(const RayCamera& camera, Vec3 point) {
    const Intrinsics& lens = camera.intrinsics;
    const Vec3 local = transpose(camera.rotation) * (point - camera.position);
    if (!(depth_of(lens.lens, local) > 0)) return {};
    const Vec2 at = project(lens, local);
    if (!(at.x >= 0 && at.x < static_cast<float>(lens.width) && at.y >= 0 &&
          at.y < static_cast<float>(lens.height))) {
      return {};
    }
    const Vec3 start = ray_start(lens, at);
    const float distance = length(local - start);
    constexpr float kStep = 0.25F;
    Vec3 beside[4];
    for (int i = 0; i < 4; ++i) {
      const float step = i % 2 == 0 ? kStep : -kStep;
      const Ray ray =
          ray_in_camera(camera, i < 2 ? Vec2{at.x + step, at.y} : Vec2{at.x, at.y + step});
      if (!ray.exists()) return {};
      beside[i] = ray.at(distance);
    }
    const Vec3 right = beside[0] - beside[1], down = beside[2] - beside[3];
    // A lens's polynomial may fold points from outside its view into the picture.
    if (length(beside[0] - local) > 4 * (length(right) + length(down))) return {};
    const Vec3 origin = camera.position + camera.rotation * start;
    return {static_cast<int>(at.y) * lens.width + static_cast<int>(at.x),
            {origin, unit(point - origin)},
            distance,
            square(2 * kStep) / length(cross(right, down))};
  }
};

/// A point that was drawn on a half-edge.
struct EdgePoint {
  std::uint32_t index = 0;
  HalfEdge edge;
  float along = 0;
  Vec3 point;
  float clearance = 0;  ///< A ray that passes this far from the edge is surely on one side of it.
  float weight = 0;     ///< One over the number of samples and the half-edge's chance.

  HL_HOST_DEVICE EdgePoint(const Plan& plan, const EdgeTable& edges, std::uint32_t item,
                           Random& random)
      : index(edges.sample(item, plan.work_items(), random)),
        edge(HalfEdge::at(plan.scene.faces, index)),
        along(random.uniform()) {
    const Vec3 from = plan.scene.positions[edge.from], to = plan.scene.positions[edge.to];
    point = from + (to - from) * along;
    clearance = Corners<float>{from, to, to}.clearance();
    weight = plan.sample_weight() / (static_cast<float>(plan.work_items()) * edges.chances[index]);
  }

  HL_HOST_DEVICE EdgeOutline outline(const SceneView& scene, const EdgeTable& edges,
                                     Vec3 direction) const {
    return {scene.faces, scene.positions, edges.twins, index, direction};
  }

  HL_HOST_DEVICE void add(const GeometryTask& task, std::uint32_t item, Vec3 gradient) const {
    task.add_to_position(item, edge.from, gradient * (1 - along));
    task.add_to_position(item, edge.to, gradient * along);
  }
};

/// The job that takes the plan's samples of one boundary term, as many as for a pixel.
template <typename Term>
struct EdgeSamples {
  Term term;

  HL_HOST_DEVICE std::uint32_t operator()(std::uint32_t item) const {
    const Plan& plan = term.task.plan;
    std::uint32_t rays = 0;
    HL_ROLLED
    for (int sample = plan.first_sample; sample < plan.end_sample; ++sample) {
      rejoin_warp();
      rays += term.add_sample(item, plan.random(item, sample, Term::kStream));
    }
    return rays;
  }
};

/// Edges in the picture itself: silhouettes, and creases or seams at which shading jumps.
struct Silhouettes {
  static constexpr std::uint32_t kStream = 1;

  GeometryTask task;
  EdgeTable edges;

  HL_HOST_DEVICE std::uint32_t add_sample(std::uint32_t item, Random random) const {
    const Plan& plan = task.plan;
    const EdgePoint on_edge(plan, edges, item, random);
    const Sighting seen = Sighting::of(plan.camera, on_edge.point);
    if (seen.pixel < 0) return 0;
    const Texel gradient = task.pixel_gradients[seen.pixel];
    const EdgeOutline outline = on_edge.outline(plan.scene, edges, seen.ray.direction);
    if (!(outline.length > 0) || (gradient.rgb == Vec3{} && gradient.alpha == 0)) return 0;
    if (plan.scene.blocks({seen.ray, 0.99F * seen.distance})) return 1;

    // Both sides take the same random numbers, so the light that they share cancels.
    const float gap = on_edge.clearance + 2e-6F * seen.distance;
    float jump = 0;
    std::uint32_t rays = 1;
    HL_ROLLED
    for (int side = -1; side <= 1; side += 2) {
      const Vec3 target = on_edge.point + outline.across * (static_cast<float>(side) * gap);
      Path path({{seen.ray.origin, unit(target - seen.ray.origin)}, random});
      NoObserver nobody;
      rays += path.follow(plan, nobody);
      const float loss =
          dot(gradient.rgb, finite_or_black(path.radiance)) + gradient.alpha * path.alpha;
      jump -= static_cast<float>(side) * loss;
    }
    const float area = outline.length * seen.pixels_per_area / static_cast<float>(outline.faces);
    on_edge.add(task, item, outline.across * (jump * area * on_edge.weight));
    return rays;
  }
};

/// The edges of shadows. They move with the edge that casts them, with the emitter, and with the
/// face that they fall on.
struct Shadows {
  static constexpr std::uint32_t kStream = 2;

  GeometryTask task;
  EdgeTable edges;

  HL_HOST_DEVICE std::uint32_t add_sample(std::uint32_t item, Random random) const {
    const SceneView& scene = task.plan.scene;
    const EdgePoint on_edge(task.plan, edges, item, random);
    const Light light = sample_light(scene, on_edge.point, random);
    if (!(light.pdf > 0)) return 0;
    const EdgeOutline outline = on_edge.outline(scene, edges, light.direction);
    if (!outline.is_silhouette || !(outline.length > 0)) return 0;

    const Vec3 beside = on_edge.point - outline.across * (4 * on_edge.clearance);
    const Hit shaded = scene.trace({{beside, -light.direction}});
    if (!shaded.exists()) return 1;
    const Vec3 point = corners_of(scene.positions, scene.faces[shaded.face]).at(shaded.weights);
    const Sighting seen = Sighting::of(task.plan.camera, point);
    if (seen.pixel < 0) return 1;
    if (scene.trace({seen.ray}).face != shaded.face) return 2;
    if (scene.blocks(way_to(light, beside))) return 3;
    const Surface<float> surface = surface_at(scene, seen.ray, shaded);
    if (!surface.admits(light.direction)) return 3;

    const Vec3 normal = surface.face_normal;
    const Vec3 lost =
        light.radiance(scene) * surface.bsdf.evaluate(light.direction).with(surface.albedo);
    const float to_view = dot(normal, seen.ray.direction);
    const float area = outline.length * seen.pixels_per_area / static_cast<float>(outline.faces) *
                       std::abs(to_view / dot(normal, light.direction));
    const Vec3 gradient = outline.across * (dot(task.pixel_gradients[seen.pixel].rgb, lost) * area *
                                            on_edge.weight / light.pdf);
    on_edge.add(task, item, gradient);
    // The ray pivots about either end, and the shaded point slides along the camera's ray.
    const float lever = shaded.distance / (shaded.distance + light.hit.distance);
    if (light.hit.exists()) task.add_at(item, light.hit, gradient * -lever);
    task.add_at(item, shaded, normal * ((lever - 1) * dot(gradient, seen.ray.direction) / to_view));
    return 3;
  }
};

}  // namespace hashlight::tracing
