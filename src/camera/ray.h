// Cameras and rays in the model's frame.
#pragma once

#include "camera/lens.h"
#include "hashlight/framing.h"
#include "hashlight/render.h"

namespace hashlight {

/// Turns `v` about a unit `axis`, by Rodrigues' formula.
template <typename T>
HL_HOST_DEVICE Vector3<T> rotate(Vector3<T> v, Vector3<T> axis, T angle) {
  const Vector3<T> along = axis * dot(axis, v);
  return along + (v - along) * std::cos(angle) + cross(axis, v) * std::sin(angle);
}

struct Ray {
  Vec3 origin;
  Vec3 direction;  ///< Of unit length; zero where a lens shows nothing.

  HL_HOST_DEVICE Vec3 at(float distance) const { return origin + direction * distance; }
  HL_HOST_DEVICE bool exists() const { return !(direction == Vec3{}); }
};

/// How fast a ray crosses an axis; never 0, so that it can divide.
HL_HOST_DEVICE float speed(float direction) { return greater(std::abs(direction), 1e-9F); }

/// A range of distances along a ray.
struct RaySpan {
  float near = 0, far = 1e30F;

  /// The part of it in which `origin` + `direction`·distance is within ±`half` on each axis.
  HL_HOST_DEVICE RaySpan within(Vec3 origin, Vec3 direction, Vec3 half) const {
    RaySpan span = *this;
    const auto clip = [&](float start, float slope, float reach) {
      const float inverse = 1 / std::copysign(speed(slope), slope);
      span.near = greater(span.near, -start * inverse - reach * std::abs(inverse));
      span.far = lesser(span.far, -start * inverse + reach * std::abs(inverse));
    };
    clip(origin.x, direction.x, half.x);
    clip(origin.y, direction.y, half.y);
    clip(origin.z, direction.z, half.z);
    return span;
  }
};

/// A `CropBox`; by default, all of space.
struct RayBox {
  Mat3 to_axes;
  Vec3 center;
  Vec3 half_size{1e9F, 1e9F, 1e9F};

  static RayBox from(const CropBox& box, const Framing& framing);

  HL_HOST_DEVICE RaySpan span(const Ray& ray) const {
    return RaySpan{}.within(to_axes * (ray.origin - center), to_axes * ray.direction, half_size);
  }
};

struct RayCamera {
  Intrinsics intrinsics;
  Mat3 rotation;
  Vec3 position;

  /// A `Motion`: from time 0 to 1 the camera turns by `angle` about `axis`, and moves by `shift`.
  struct {
    Vec3 axis;
    float angle = 0;
    Vec3 shift;
    Shutter shutter;
  } motion;

  static RayCamera from(const Camera& camera, const Framing& framing);

  HL_HOST_DEVICE Ray ray_in_camera(Vec2 pixel) const {
    return {ray_start(intrinsics, pixel), unproject(intrinsics, pixel)};
  }

  /// Places a camera-space ray of `pixel`, once the share `instant` of its exposure has passed.
  HL_HOST_DEVICE Ray to_model(const Ray& ray, Vec2 pixel, float instant) const {
    const Shutter& shutter = motion.shutter;
    const float time = shutter.start + shutter.open * instant +
                       shutter.across * pixel.x / static_cast<float>(intrinsics.width) +
                       shutter.down * pixel.y / static_cast<float>(intrinsics.height);
    const Vec3 origin = position + motion.shift * time + turned(rotation * ray.origin, time);
    return {origin, ray.exists() ? normalize(turned(rotation * ray.direction, time)) : Vec3{}};
  }

  HL_HOST_DEVICE Ray ray_through(Vec2 pixel, float instant = 0.5F) const {
    return to_model(ray_in_camera(pixel), pixel, instant);
  }

  /// Whether some of a ball may be in the picture.
  HL_HOST_DEVICE bool sees(Vec3 center, float radius) const {
    const Lens& lens = intrinsics.lens;
    const Vec3 local = transpose(rotation) * (center - position);
    const float depth = depth_of(lens, local);
    if (depth <= 0) return false;
    const float margin =
        radius * intrinsics.fx / (lens.model == LensModel::kOrthographic ? 1 : depth);
    // Lens polynomials fold back far from the axis, so the undistorted point must be near too.
    const Vec2 ideal = flatten(lens, local);
    const float slack = 0.25F * static_cast<float>(greater(intrinsics.width, intrinsics.height));
    return (lens.model == LensModel::kFTheta || in_picture(ideal, margin + slack)) &&
           in_picture(distort(lens, ideal), margin);
  }

 private:
  HL_HOST_DEVICE Vec3 turned(Vec3 v, float time) const {
    return motion.angle == 0 ? v : rotate(v, motion.axis, motion.angle * time);
  }

  HL_HOST_DEVICE bool in_picture(Vec2 on_plane, float margin) const {
    const Vec2 pixel = to_pixel(intrinsics, on_plane);
    return pixel.x > -margin && pixel.x < static_cast<float>(intrinsics.width) + margin &&
           pixel.y > -margin && pixel.y < static_cast<float>(intrinsics.height) + margin;
  }
};

}  // namespace hashlight
