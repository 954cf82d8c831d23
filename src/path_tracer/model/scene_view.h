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
};

struct PackedMaterial {
  BsdfKind kind;
  Map albedo, emission;
  Map finish;  ///< Roughness in green, and metalness in blue.
  Map normal;
  float normal_scale = 1;
  float fixed_metalness = 0;  ///< Negative where `finish` gives it.
  bool unlit = false;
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

  HL_HOST_DEVICE Hit trace(const Ray& ray, float distance = kFar,
                           Wanted wanted = Wanted::kNearest) const {
    RaySpan span = cropped ? crop.span(ray) : RaySpan{};
    span.far = lesser(span.far, distance);
    const Hit hit = bvh.trace(ray, span, wanted);
    return hit.exists() ? hit : Hit{};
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
