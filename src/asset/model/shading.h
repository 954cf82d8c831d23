// From a batch of the photos' pixels to the gradients of materials, light and shape.
//
// Rays that leave the surface and meet it again take its baked colour, which holds the light of all
// further bounces. Each pixel is estimated twice, independently. The error of one half weighs the
// derivatives of the other, so noise does not bias the gradient and each ray serves both purposes.
#pragma once

#include "asset/model/light.h"
#include "asset/model/photos.h"
#include "image/srgb.h"
#include "path_tracer/model/geometry_task.h"

namespace hashlight::fitting {

/// Light that reaches a point, over the density with which its direction was drawn.
struct alignas(16) Arrival {
  Vec3 direction;
  int texel = -1;  ///< Of the environment, if it comes from there.
  Vec3 light;
};

/// What a camera ray shows.
struct ShadedPoint {
  /// Half are drawn from the light, and half from the BSDF.
  static constexpr int kArrivals = 4;

  Hit hit;
  Ray ray;
  Arrival arrivals[kArrivals];
};

struct Batch {
  static constexpr std::uint32_t kHalf = 4, kPointsInPixel = 2 * kHalf;

  SceneView scene;  ///< Its one material emits the baked colours.
  LightView light;
  PhotoSet photos;
  std::uint32_t seed = 0;
  ShadedPoint* points = nullptr;
  Texel* radiances = nullptr;  ///< For each point. Alpha tells whether it is on the mesh.

  HL_HOST_DEVICE PhotoPixel pixel_of(std::uint32_t point) const {
    return photos.draw({3 * seed, point / kPointsInPixel});
  }
};

struct ShadePoint {
  Batch batch;

  HL_HOST_DEVICE void operator()(std::uint32_t item) const {
    const PhotoPixel pixel = batch.pixel_of(item);
    if (pixel.photo == nullptr) return;
    // A half's points take a quarter of the pixel each, and share the light evenly.
    const std::uint32_t stratum = item % Batch::kHalf;
    const float light_shift = Random(3 * batch.seed + 1, item / Batch::kHalf).uniform();
    Random random(3 * batch.seed + 2, item);
    const Vec2 place{pixel.corner.x + (static_cast<float>(stratum & 1) + random.uniform()) / 2,
                     pixel.corner.y + (static_cast<float>(stratum >> 1) + random.uniform()) / 2};
    const Ray ray = pixel.photo->camera.ray_through(place, random.uniform());
    const Hit hit = ray.exists() ? batch.scene.trace({ray}) : Hit{};
    ShadedPoint& point = batch.points[item];
    point.ray = ray;
    point.hit = hit;
    if (!hit.exists()) {
      batch.radiances[item] = {batch.light.radiance[batch.light.texel_towards(ray.direction)].rgb};
      return;
    }

    constexpr int kDraws = ShadedPoint::kArrivals / 2;
    const tracing::Surface<float> surface = surface_at(batch.scene, ray, hit);
    Vec3 radiance;
    HL_ROLLED
    for (int i = 0; i < ShadedPoint::kArrivals; ++i) {
      const float share =
          (static_cast<float>(i * Batch::kHalf + stratum) + light_shift) / (kDraws * Batch::kHalf);
      const Vec3 direction =
          i < kDraws ? batch.light.sample(share, random) : surface.bsdf.sample(random).direction;
      Arrival arrival;
      if (dot(direction, surface.face_normal) > 0 && surface.admits(direction)) {
        const BsdfValue<float> value = surface.bsdf.evaluate(direction);
        arrival = arrival_from(surface.start_towards(direction), direction, value.pdf);
        radiance += value.with(surface.albedo) * arrival.light;
      }
      point.arrivals[i] = arrival;
    }
    batch.radiances[item] = {finite_or_black(radiance), 1};
  }

 private:
  /// Both kinds of draws are weighed by Veach's balance heuristic.
  HL_HOST_DEVICE Arrival arrival_from(Vec3 start, Vec3 direction, float bsdf_pdf) const {
    const SceneView& scene = batch.scene;
    const int texel = batch.light.texel_towards(direction);
    const float weight = 2 / (ShadedPoint::kArrivals * (bsdf_pdf + batch.light.pdf_of(texel)));
    const Hit hit = scene.trace({{start, direction}});
    if (!hit.exists()) return {direction, texel, batch.light.radiance[texel].rgb * weight};
    const Vec3 uv = scene.uv_corners(scene.faces[hit.face]).at(hit.weights);
    return {direction, -1,
            scene.materials->emission.at(scene.texels, Uv<float>{uv.x, uv.y}) * weight};
  }
};

/// What the fit's loss gains with each part of one vertex.
struct VertexGradient {
  Texel position;
  Texel normal;  ///< Alpha sums the lengths of its terms.
};

struct DifferentiatePoint {
  Batch batch;
  /// Laid out as the scene's texels. The red of the finish counts the pixels that showed a texel.
  Texel* of_texels = nullptr;
  VertexGradient* of_vertices = nullptr;

  HL_HOST_DEVICE void operator()(std::uint32_t item) const {
    const PhotoPixel pixel = batch.pixel_of(item);
    if (pixel.photo == nullptr) return;
    const std::uint32_t first = item - item % Batch::kPointsInPixel;
    Vec3 other_half;
    float hits = 0;
    for (std::uint32_t i = first; i < first + Batch::kPointsInPixel; ++i) {
      hits += batch.radiances[i].alpha;
      if (i / Batch::kHalf != item / Batch::kHalf) other_half += batch.radiances[i].rgb;
    }
    const Vec3 gradient = loss_gradient(other_half / Batch::kHalf, pixel) / Batch::kPointsInPixel;
    const ShadedPoint& point = batch.points[item];
    if (hits == Batch::kPointsInPixel) {
      through_surface(item, point, gradient);
    } else if (hits == 0 && !pixel.photo->is_cut_out && point.ray.exists()) {
      batch.light.add_gradient(item, batch.light.texel_towards(point.ray.direction),
                               gradient * batch.radiances[item].rgb * kBackgroundWeight);
    }
  }

 private:
  /// A background may be too near to be the light that the mesh gets.
  static constexpr float kBackgroundWeight = 0.1F;
  /// The texture tells the shape more surely than the shading does.
  static constexpr float kParallaxWeight = 2;

  /// Of Huber's loss, about as in sRGB. The error itself is taken in linear light, where noise
  /// averages out.
  HL_HOST_DEVICE Vec3 loss_gradient(Vec3 radiance, const PhotoPixel& pixel) const {
    constexpr float kClipped = 0.98F, kDark = 0.01F, kHuber = 0.12F;
    const auto of = [&](float value, float encoded) {
      const float wanted = srgb_to_linear(encoded);
      if (pixel.photo->format.range == 1 && encoded > kClipped && value > wanted) return 0.0F;
      const float slope = 0.45F / std::sqrt(wanted + kDark);
      return clamp((value - wanted) * slope, -kHuber, kHuber) * slope;
    };
    return {of(radiance.x, pixel.color.x), of(radiance.y, pixel.color.y),
            of(radiance.z, pixel.color.z)};
  }

  HL_HOST_DEVICE void through_surface(std::uint32_t item, const ShadedPoint& point,
                                      Vec3 gradient) const {
    using D = Dual;
    const SceneView& scene = batch.scene;
    const tracing::Surface<float> surface = surface_at(scene, point.ray, point.hit);
    const Bsdf<float>& bsdf = surface.bsdf;
    // The partials are by two tilts of the normal, and by the roughness.
    const Mat3 basis = basis_around(bsdf.normal);
    const Bsdf<D> varied{bsdf.kind,
                         bsdf.wo.as<D>(),
                         {{bsdf.normal.x, {basis.x.x, basis.y.x, 0}},
                          {bsdf.normal.y, {basis.x.y, basis.y.y, 0}},
                          {bsdf.normal.z, {basis.x.z, basis.y.z, 0}}},
                         D(bsdf.roughness, {0, 0, 1}),
                         bsdf.metalness,
                         bsdf.eta};
    Vec3 of_albedo, partials;
    float of_metalness = 0;
    HL_ROLLED
    for (const Arrival& arrival : point.arrivals) {
      if (arrival.light == Vec3{}) continue;
      const Vec3 of_bsdf = gradient * arrival.light;
      const BsdfValue<D> value = varied.evaluate(arrival.direction.as<D>());
      const Vector3<D> reflected = value.with(surface.albedo.as<D>());
      of_albedo += of_bsdf * value.tinted.value;
      partials += dot(reflected, of_bsdf.as<D>()).partials;
      of_metalness += dot(of_bsdf, with_metalness(surface, 1, arrival.direction) -
                                       with_metalness(surface, 0, arrival.direction));
      const Vec3 of_light = of_bsdf * detached(reflected);
      if (arrival.texel >= 0 && is_finite(of_light)) {
        batch.light.add_gradient(item, arrival.texel, of_light);
      }
    }
    if (!is_finite(of_albedo + partials + of_metalness)) return;

    const PackedFace face = scene.faces[point.hit.face];
    const Vec3 of_normal = basis.x * partials.x + basis.y * partials.y;
    const auto of_tilt = [&](Vec3 axis) {
      return dot(of_normal, mapped_normal(bsdf.normal, axis, corners_of(scene.positions, face),
                                          scene.uv_corners(face)));
    };
    add_to(surface.material->albedo, surface.uv, of_albedo);
    add_to(surface.material->finish, surface.uv,
           {1.0F / Batch::kPointsInPixel, partials.z, of_metalness});
    add_to(surface.material->normal, surface.uv, {of_tilt({1, 0, 0}), of_tilt({0, 1, 0}), 0});

    const Vec3 of_position = through_parallax(surface, face, of_albedo) * kParallaxWeight;
    const Corners<float> positions = shares_of(of_position, point.hit.weights);
    const Corners<float> normals = shares_of(of_normal, point.hit.weights);
    add_to(of_vertices[face.a], positions.a, normals.a);
    add_to(of_vertices[face.b], positions.b, normals.b);
    add_to(of_vertices[face.c], positions.c, normals.c);
  }

  /// The BSDF is linear in it.
  HL_HOST_DEVICE static Vec3 with_metalness(const tracing::Surface<float>& surface, float metalness,
                                            Vec3 direction) {
    Bsdf<float> bsdf = surface.bsdf;
    bsdf.metalness = metalness;
    return bsdf.evaluate(direction).with(surface.albedo);
  }

  /// As a face rises, a slanted ray meets it at another place of the texture.
  HL_HOST_DEVICE Vec3 through_parallax(const tracing::Surface<float>& surface, PackedFace face,
                                       Vec3 of_albedo) const {
    constexpr float kGrazing = 0.25F;
    const SceneView& scene = batch.scene;
    const Vec3 normal = surface.face_normal, wo = surface.bsdf.wo;
    if (dot(wo, normal) < kGrazing) return {};
    const Vec3 slide = wo / dot(wo, normal) - normal;
    const Corners<float> at = corners_of(scene.positions, face), uvs = scene.uv_corners(face);
    const Vec3 area = at.area_normal();
    const Vec3 speed = ((uvs.b - uvs.a) * dot(cross(slide, at.c - at.a), area) +
                        (uvs.c - uvs.a) * dot(cross(at.b - at.a, slide), area)) /
                       dot(area, area);
    const Map& albedo = surface.material->albedo;
    const float rise = 1 / (length(speed) * static_cast<float>(albedo.width));  // For one texel.
    if (!(rise > 0 && rise < kFar)) return {};
    const auto albedo_after = [&](float height) {
      return albedo.at(scene.texels,
                       Uv<float>{surface.uv.u + speed.x * height, surface.uv.v + speed.y * height});
    };
    return normal * (dot(of_albedo, albedo_after(rise) - albedo_after(-rise)) / (2 * rise));
  }

  HL_HOST_DEVICE void add_to(const Map& map, Uv<float> uv, Vec3 gradient) const {
    map.each_tap(uv, [&](std::uint32_t place, float weight) {
      add_atomically(of_texels[place], gradient * weight);
    });
  }
  HL_HOST_DEVICE static void add_to(VertexGradient& vertex, Vec3 of_position, Vec3 of_normal) {
    add_atomically(vertex.position, of_position);
    add_atomically(vertex.normal, of_normal);
    add_atomically(vertex.normal.alpha, length(of_normal));
  }
};

}  // namespace hashlight::fitting
