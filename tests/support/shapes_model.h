// A model of balls and discs, whose surfaces are known exactly.
#pragma once

#include <numbers>
#include <vector>

#include "camera/ray.h"
#include "hashlight/renderable.h"
#include "math/rotation.h"

namespace hashlight::testing {

/// A camera of 64×48 pixels and a vertical field of view of 44°.
inline Camera looking_at(Vec3d target, Vec3d from, Vec3d up = {0, 0, 1}) {
  return {{64, 48, 60, 60, 32, 24}, {rotation_with_z(normalize(from - target), up), from}};
}

/// Cameras on a level arc around the z axis, which look at `target`.
inline std::vector<Camera> cameras_around(Vec3d target, double radius, double height, int count,
                                          double degrees = 360) {
  std::vector<Camera> cameras;
  for (int i = 0; i < count; ++i) {
    const double angle = degrees * kRadiansPerDegree * i / count;
    cameras.push_back(
        looking_at(target, {radius * std::cos(angle), radius * std::sin(angle), height}));
  }
  return cameras;
}

class ShapesModel : public Renderable {
 public:
  /// A ball, or with a normal a disc.
  struct Shape {
    Vec3d center;
    double radius = 1;
    Vec3d normal;
  };

  std::vector<Shape> shapes;
  Framing placement{.scale = 0.25, .offset = {0.5, 0.5, 0.5}};
  Camera home = looking_at({}, {3, 0, 2});

  const DeviceInfo& device() const override { return device_; }
  const Framing& framing() const override { return placement; }
  const Camera& home_view() const override { return home; }
  CropBox bounds() const override { return {{}, {4, 4, 4}}; }
  const std::optional<CropBox>& crop() const override { return crop_; }
  void set_crop(const std::optional<CropBox>& crop) override { crop_ = crop; }

  SurfaceMap render_surface(const Camera& camera, const RenderOptions& /*options*/ = {}) override {
    SurfaceMap map{camera.intrinsics.width, camera.intrinsics.height};
    const RayCamera rays = RayCamera::from(camera, Framing{});
    for (int i = 0; i < map.width * map.height; ++i) {
      const int x = i % map.width, y = i / map.width;
      const Ray ray = rays.ray_through({x + 0.5F, y + 0.5F});
      const Hit hit = first_hit(ray.origin.as<double>(), ray.direction.as<double>());
      const double depth = dot(camera.pose.position - hit.point, camera.pose.rotation.z);
      map.depths.push_back(hit.normal == Vec3d{} ? 0 : static_cast<float>(depth));
      map.points.push_back(hit.point);
      map.normals.push_back(hit.normal.as<float>());
    }
    return map;
  }
  DepthMap render_depth(const Camera& camera) override {
    SurfaceMap map = render_surface(camera);
    return {map.width, map.height, std::move(map.depths)};
  }
  /// Surfaces are white.
  Picture render(const Camera& camera, const RenderOptions& /*options*/ = {}) override {
    const DepthMap map = render_depth(camera);
    Picture picture{map.width, map.height};
    for (const float depth : map.depths) {
      picture.pixels.push_back(depth > 0 ? Rgba{{1, 1, 1}, 1} : Rgba{});
    }
    return picture;
  }
  std::unique_ptr<SharedTexture> share_texture(unsigned /*name*/) override { return nullptr; }
  void render(const Camera& /*camera*/, const RenderOptions& /*options*/,
              SharedTexture& /*texture*/) override {}
  FrameStats time_frame(const Camera& /*camera*/, const RenderOptions& /*options*/) override {
    return {};
  }

 private:
  struct Hit {
    Vec3d point, normal;
  };

  Hit first_hit(Vec3d origin, Vec3d way) const {
    Hit hit;
    double nearest = 1e30;
    for (const auto& [center, radius, normal] : shapes) {
      const bool is_ball = normal == Vec3d{};
      const Vec3d to = center - origin;
      const double along = dot(to, way);
      const double distance = is_ball
                                  ? along - std::sqrt(radius * radius - dot(to, to) + along * along)
                                  : dot(to, normal) / dot(way, normal);
      const Vec3d point = origin + way * distance;
      if (!(distance > 0 && distance < nearest) || length(point - center) > 1.001 * radius)
        continue;
      if (crop_ && !crop_->contains(point)) continue;
      nearest = distance;
      hit = {point, is_ball ? normalize(point - center) : normal};
    }
    return hit;
  }

  DeviceInfo device_;
  std::optional<CropBox> crop_;
};

}  // namespace hashlight::testing
