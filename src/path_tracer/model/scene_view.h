// A scene as paths see it: pointers into the memory of the device that traces them.
#pragma once

#include "path_tracer/model/bsdf.h"
#include "path_tracer/model/bvh.h"
#include "path_tracer/model/environment.h"
#include "path_tracer/model/medium.h"

namespace hashlight::tracing {

struct alignas(16) PackedFace {
  std::uint32_t a = 0, b = 0, c = 0;  ///< Its vertices.
  std::uint32_t material = 0;

  HL_HOST_DEVICE std::uint32_t vertex(int corner) const {
    return corner == 0 ? a : (corner == 1 ? b : c);
  }
};

struct PackedMaterial {
  BsdfKind kind;
  Map albedo, emission;
  Map finish;  ///< Roughness in green, and metalness in blue.
  Map normal;
  float normal_scale = 1;
  float fixed_metalness = 0;  ///< Negative where `finish` gives it.
  bool unlit = false;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  float alpha = 1, alpha_cutoff = 0;
};

/// The part of a ray in which faces are looked for.
struct alignas(16) Segment {
  Ray ray;
  float length = kFar;
  /// Decides which blended faces stop it. With 0, those that are at least half opaque do.
  std::uint32_t seed = 0;
};

/// A value at each corner of a face.
template <typename T>
struct Corners {
  Vector3<T> a, b, c;

  /// `weights` are those of `b` and `c`.
  template <typename Weights>
  HL_HOST_DEVICE Vector3<T> at(Weights weights) const {
    const auto [of_b, of_c] = weights;
    return a + (b - a) * of_b + (c - a) * of_c;
  }
  HL_HOST_DEVICE void operator+=(const Corners& other) {
    *this = {a + other.a, b + other.b, c + other.c};
  }
  /// For positions: the normal, with twice the face's area as its length.
  HL_HOST_DEVICE Vector3<T> area_normal() const { return cross(b - a, c - a); }
  /// For positions: how far from the face a ray must start so that it cannot hit it by rounding.
  HL_HOST_DEVICE float clearance() const {
    return 2e-6F * greater(max_component(absolute(detached(a))),
                           greater(max_component(absolute(detached(b))),
                                   max_component(absolute(detached(c)))));
  }
};

template <typename T = float>
HL_HOST_DEVICE Corners<T> corners_of(const Vec3* values, PackedFace face) {
  return {values[face.a].as<T>(), values[face.b].as<T>(), values[face.c].as<T>()};
}

/// The faces that are sampled as lights, by their power.
struct Emitters {
  std::uint32_t count = 0;
  const AliasEntry* table = nullptr;  ///< [count]
  const int* faces = nullptr;         ///< [count]
  const float* chances = nullptr;     ///< For each of the scene's faces, if there are emitters.
};

struct SceneView {
  Bvh bvh;
  const PackedFace* faces = nullptr;
  const Vec3* positions = nullptr;
  // These three may be null.
  const Vec3* normals = nullptr;
  const Vec3* colors = nullptr;
  const Vec2* uvs = nullptr;

  const PackedMaterial* materials = nullptr;
  const Texel* texels = nullptr;
  bool has_alpha = false;  ///< Some material is not opaque.

  Emitters emitters;
  EnvironmentView environment;
  const Map* environment_map = nullptr;
  float environment_chance = 0;  ///< That a light sample goes there, and not to an emitter.
  MediumView medium;

  bool cropped = false;
  RayBox crop;  ///< Faces exist only inside it.

  HL_HOST_DEVICE bool hides(Vec3 point) const {
    return cropped &&
           max_component(absolute(crop.to_axes * (point - crop.center)) - crop.half_size) > 0;
  }

  HL_HOST_DEVICE RaySpan span_of(const Segment& segment) const {
    const RaySpan span = cropped ? crop.span(segment.ray) : RaySpan{};
    return {span.near, lesser(span.far, segment.length)};
  }

  HL_HOST_DEVICE Hit trace(const Segment& segment, Wanted wanted = Wanted::kNearest) const {
    Traversal::Stack stack;
    Traversal way(segment.ray, span_of(segment), stack);
    while (true) {
      while (way.is_at_node()) way.visit_node(bvh, wanted);
      if (way.has_ended()) return way.hit();
      way.visit_leaf(bvh, wanted, [&](const Hit& hit) { return stops(segment.seed, hit); });
    }
  }
  HL_HOST_DEVICE bool blocks(const Segment& segment) const {
    return trace(segment, Wanted::kAny).exists();
  }

  /// Whether a face stops the segment with this seed.
  HL_HOST_DEVICE bool stops(std::uint32_t seed, const Hit& hit) const {
    if (!has_alpha) return true;
    return opacity(hit.face, hit.weights) > (seed == 0 ? 0.5F : Random(seed, hit.face).uniform());
  }

  /// The share of rays that a point of a face stops.
  HL_OUT_OF_LINE float opacity(int face, Vec2 weights) const {
    const PackedMaterial& material = materials[faces[face].material];
    if (material.alpha_mode == AlphaMode::kOpaque) return 1;
    const Vec3 uv = uv_corners(faces[face]).at(weights);
    const float alpha = material.alpha * material.albedo.alpha_at(texels, {uv.x, uv.y});
    if (material.alpha_mode == AlphaMode::kBlend) return clamp(alpha, 0.0F, 1.0F);
    return alpha >= material.alpha_cutoff * (1 - 1e-6F) ? 1 : 0;
  }

  /// The texture coordinates at a face's corners, as x and y.
  template <typename T = float>
  HL_HOST_DEVICE Corners<T> uv_corners(PackedFace face) const {
    if (uvs == nullptr) return {};
    const Vec2 a = uvs[face.a], b = uvs[face.b], c = uvs[face.c];
    return {{a.x, a.y, 0}, {b.x, b.y, 0}, {c.x, c.y, 0}};
  }
};

}  // namespace hashlight::tracing
