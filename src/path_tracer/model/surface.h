// From a ray's hit to the point, normals and BSDF there.
#pragma once

#include "path_tracer/model/scene_view.h"

namespace hashlight::tracing {

/// A point at which light scatters: on a face, or in the medium, where it has no material.
template <typename T>
struct Surface {
  using V = Vector3<T>;

  const PackedMaterial* material = nullptr;
  V point;
  V face_normal;  ///< On the viewer's side.
  float clearance = 0;
  Uv<T> uv;
  V color{1, 1, 1};  ///< That of the vertices, which is part of the albedo.
  V albedo;
  Bsdf<T> bsdf;

  /// Whether the face and the shading normal agree on which side a direction lies. Light from other
  /// directions would leak through the face.
  HL_HOST_DEVICE bool admits(V wi) const {
    return (dot(wi, face_normal) > 0) == (dot(wi, bsdf.normal) > 0);
  }

  /// Where a ray in `direction` starts.
  HL_HOST_DEVICE Vec3 start_towards(Vec3 direction) const {
    return point + face_normal * std::copysign(clearance, dot(direction, face_normal));
  }
};

HL_HOST_DEVICE Surface<float> in_medium(const Ray& ray, float distance) {
  Surface<float> surface;
  surface.point = ray.at(distance);
  surface.face_normal = surface.bsdf.normal = surface.bsdf.wo = -ray.direction;
  surface.bsdf.kind.scattering = Scattering::kIsotropic;
  return surface;
}

/// Tilts `normal` by a normal map's value. The tangents follow the face's texture coordinates.
template <typename T>
HL_HOST_DEVICE Vector3<T> mapped_normal(Vector3<T> normal, Vector3<T> tilt, const Corners<T>& at,
                                        const Corners<T>& uvs) {
  const Vector3<T> to_b = uvs.b - uvs.a, to_c = uvs.c - uvs.a;
  const T area = to_b.x * to_c.y - to_c.x * to_b.y;
  if (!(magnitude(area) > 1e-16F) || !(dot(tilt, tilt) > 0)) return normal;
  const Vector3<T> along_u = ((at.b - at.a) * to_c.y - (at.c - at.a) * to_b.y) / area;
  const Vector3<T> along_v = ((at.c - at.a) * to_b.x - (at.b - at.a) * to_c.x) / area;
  const Vector3<T> right = unit(along_u - normal * dot(normal, along_u));
  const Vector3<T> up = cross(normal, right);
  // The coordinate v runs down the texture.
  return unit(right * tilt.x + up * (dot(up, along_v) > 0 ? -tilt.y : tilt.y) + normal * tilt.z);
}

/// The surface at some `weights` of a face, seen from `wo`. The caller gives the positions, and a
/// `nudge` of the interpolated normal, so that it can differentiate by them.
template <typename T>
HL_HOST_DEVICE Surface<T> surface_at(const SceneView& scene, PackedFace face,
                                     const Corners<T>& positions, Uv<T> weights, Vector3<T> wo,
                                     Vector3<T> nudge = {}) {
  using V = Vector3<T>;
  const PackedMaterial& material = scene.materials[face.material];
  Surface<T> surface;
  surface.material = &material;
  surface.point = positions.at(weights);
  surface.clearance = positions.clearance();
  const Corners<T> uvs = scene.uv_corners<T>(face);
  const V uv = uvs.at(weights);
  surface.uv = {uv.x, uv.y};
  if (scene.colors != nullptr) surface.color = corners_of<T>(scene.colors, face).at(weights);
  surface.albedo = material.albedo.at(scene.texels, surface.uv) * surface.color;

  const V outward = unit(positions.area_normal());
  const bool outside = dot(outward, wo) > 0;
  surface.face_normal = outside ? outward : -outward;
  V normal = outward;
  if (scene.normals != nullptr) {
    const V smooth = corners_of<T>(scene.normals, face).at(weights) + nudge;
    if (dot(smooth, smooth) > 1e-12F) normal = unit(smooth);
  }
  if (material.normal.has_texture()) {
    const V scale{material.normal_scale, material.normal_scale, 1};
    const V tilt = (material.normal.at(scene.texels, surface.uv) * 2 - 1) * scale;
    normal = mapped_normal(normal, tilt, positions, uvs);
  }
  if (dot(normal, surface.face_normal) < 0) normal = -normal;
  // A normal that faces away from the viewer is bent until it is just seen.
  constexpr float kLeastCosine = 1e-3F;
  const T cosine = dot(normal, wo);
  if (cosine < kLeastCosine) normal = unit(normal + wo * (kLeastCosine - cosine));

  const BsdfKind kind = material.kind;
  surface.bsdf = {kind, wo, normal, 0, 0, kind.refracts && !outside ? 1 / kind.ior : kind.ior};
  if (kind.scattering == Scattering::kMicrofacet) {
    const V finish = material.finish.at(scene.texels, surface.uv);
    surface.bsdf.roughness = finish.y;
    surface.bsdf.metalness =
        material.fixed_metalness < 0 ? lesser<T>(finish.z, 1) : T(material.fixed_metalness);
  }
  return surface;
}

HL_HOST_DEVICE Surface<float> surface_at(const SceneView& scene, const Ray& ray, const Hit& hit) {
  const PackedFace face = scene.faces[hit.face];
  return surface_at<float>(scene, face, corners_of(scene.positions, face),
                           {hit.weights.x, hit.weights.y}, -ray.direction);
}

}  // namespace hashlight::tracing
