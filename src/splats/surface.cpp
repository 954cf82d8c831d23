#include "splats/surface.h"

#include <utility>

#include "camera/ray.h"
#include "image/each_pixel.h"

namespace hashlight::splats {
namespace {

/// The surface's direction at a pixel, towards the pixel (`dx`, `dy`) further. It comes from the
/// nearer of the two neighbours, since the other may lie across an edge.
Vec3d tangent(const SurfaceMap& map, int x, int y, int dx, int dy) {
  Vec3d best;
  for (const int side : {-1, 1}) {
    const int u = x + side * dx, v = y + side * dy;
    if (u < 0 || u >= map.width || v < 0 || v >= map.height) continue;
    if (map.depths[v * map.width + u] == 0) continue;
    const Vec3d way = (map.points[v * map.width + u] - map.points[y * map.width + x]) * side;
    if (best == Vec3d{} || length(way) < length(best)) best = way;
  }
  return best;
}

}  // namespace

SurfaceMap surface_of(DepthMap map, const Camera& camera) {
  SurfaceMap surface{map.width, map.height, std::move(map.depths)};
  surface.points.resize(surface.depths.size());
  surface.normals.resize(surface.depths.size());
  const RayCamera rays = RayCamera::from(camera, Framing{});
  each_pixel(surface, [&](Vec2 pixel, std::size_t i) {
    float& depth = surface.depths[i];
    const Ray local = rays.ray_in_camera(pixel);
    if (!local.exists()) depth = 0;
    if (depth == 0) return;
    const Ray ray = rays.to_model(local, pixel, 0.5F);
    const float distance = depth / depth_of(camera.intrinsics.lens, local.direction);
    surface.points[i] = ray.at(distance).as<double>();
    surface.normals[i] = -ray.direction;
  });
  each_pixel(surface, [&](Vec2 pixel, std::size_t i) {
    if (surface.depths[i] == 0) return;
    const auto x = static_cast<int>(pixel.x), y = static_cast<int>(pixel.y);
    const Vec3d normal = cross(tangent(surface, x, y, 0, 1), tangent(surface, x, y, 1, 0));
    if (dot(normal, surface.normals[i].as<double>()) > 1e-3 * length(normal)) {
      surface.normals[i] = normalize(normal).as<float>();
    }
  });
  return surface;
}

}  // namespace hashlight::splats
