#include "splats/field_views.h"

#include <algorithm>
#include <utility>

#include "camera/sub_camera.h"
#include "image/each_pixel.h"
#include "image/photo.h"
#include "math/random.h"
#include "math/rotation.h"

namespace hashlight::splats {
namespace {

/// One of the few other poses that are nearest to `pose`, among those that look its way.
Pose neighbor_of(const Pose& pose, std::span<const Lesson> photos, Random& random) {
  constexpr std::size_t kNeighbors = 4;
  constexpr double kLeastCosine = 0.5;
  std::vector<const Pose*> others;
  for (const Lesson& photo : photos) {
    const Pose& other = photo.camera.pose;
    if (&other != &pose && dot(other.rotation.z, pose.rotation.z) > kLeastCosine) {
      others.push_back(&other);
    }
  }
  if (others.empty()) return pose;
  const auto chosen = others.begin() + random.below(lesser(kNeighbors, others.size()));
  std::ranges::nth_element(others, chosen, {}, [&](const Pose* other) {
    return length(other->position - pose.position);
  });
  return **chosen;
}

Pose pose_between(const Pose& from, const Pose& to, Random& random) {
  constexpr double kStray = 1.5;  // Off their line, as a multiple of its length.
  const double share = random.uniform() / 2;
  const auto between = [&](Vec3d a, Vec3d b) { return a + (b - a) * share; };
  const Vec3d stray = (random.uniform3() - 0.5F).as<double>() * kStray;
  return {rotation_with_z(normalize(between(from.rotation.z, to.rotation.z)),
                          between(from.rotation.y, to.rotation.y)),
          between(from.position, to.position) + stray * length(to.position - from.position)};
}

/// Many small views pin more down than a few large ones.
Camera random_part(const Camera& camera, Random& random) {
  constexpr double kMostPixels = 5e5;
  const Intrinsics& whole = camera.intrinsics;
  const double share = lesser(std::sqrt(kMostPixels / whole.width / whole.height), 0.5);
  const auto cut = [&](int side) {
    const int part = greater(static_cast<int>(share * side), 1);
    // The margins would be in few parts if each had to lie wholly inside.
    const int start = static_cast<int>(random.below(side)) - part / 2;
    return std::pair{clamp(start, 0, side - part), part};
  };
  const auto [left, width] = cut(whole.width);
  const auto [top, height] = cut(whole.height);
  return part_of(camera, left, top, width, height);
}

Photo photo_of(const Picture& picture, PixelFormat format) {
  Photo photo = blank_photo(picture.width, picture.height, format);
  each_pixel(picture, [&](Vec2 /*center*/, std::size_t i) {
    const auto& [rgb, alpha] = picture.pixels[i];
    write_pixel(photo, i, alpha > 0 ? rgb / (alpha * format.range) : Vec3{}, alpha);
  });
  return photo;
}

}  // namespace

std::vector<FieldView> views_between(Renderable& field, std::span<const Lesson> photos, int count,
                                     std::uint32_t seed) {
  std::vector<FieldView> views;
  for (int i = 0; i < count; ++i) {
    Random random(seed, i);
    const Lesson& near = photos[i % photos.size()];
    const Pose& pose = near.camera.pose;
    const Camera camera = random_part(
        {near.camera.intrinsics, pose_between(pose, neighbor_of(pose, photos, random), random)},
        random);
    views.push_back({camera, photo_of(field.render(camera), near.photo->format)});
  }
  return views;
}

}  // namespace hashlight::splats
