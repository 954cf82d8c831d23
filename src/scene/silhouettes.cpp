#include "scene/silhouettes.h"

#include <algorithm>
#include <limits>
#include <vector>

#include "camera/lens.h"
#include "image/pixel.h"
#include "scene/sightings.h"

namespace hashlight {
namespace {

constexpr float kUnbounded = std::numeric_limits<float>::infinity();

/// The rectangle around a photo's opaque pixels. It is open where they touch the photo's edge.
class Outline {
 public:
  explicit Outline(const Frame& frame) : camera_(&frame.camera) {
    constexpr int kLinesScanned = 256;
    constexpr float kFaint = 0.1F;
    const Photo& photo = frame.photo;
    const int stride = divide_up(std::max(photo.width, photo.height), kLinesScanned);
    for (int y = 0; y < photo.height; y += stride) {
      for (int x = 0; x < photo.width; x += stride) {
        const std::size_t index = std::size_t{1} * y * photo.width + x;
        if (photo.at(x, y).alpha > kFaint || is_masked(photo.bytes.data(), photo.format, index)) {
          widen(low_.x, high_.x, x, stride, photo.width);
          widen(low_.y, high_.y, y, stride, photo.height);
        }
      }
    }
  }

  bool is_empty() const { return low_.x > high_.x; }

  bool allows(Vec3d point) const {
    const Intrinsics& k = camera_->intrinsics;
    const Vec3 local = seen_from(camera_->pose, point);
    if (depth_of(k.lens, local) <= 0) return !std::isfinite(low_.x + low_.y + high_.x + high_.y);
    // Distortion is known only within the picture, and may fold back beyond it.
    const Vec2 pixel =
        in_view(*camera_, point) ? project(k, local) : to_pixel(k, flatten(k.lens, local));
    return pixel.x >= low_.x && pixel.x <= high_.x && pixel.y >= low_.y && pixel.y <= high_.y;
  }

 private:
  static void widen(float& low, float& high, int at, int stride, int size) {
    low = std::min(low, at == 0 ? -kUnbounded : static_cast<float>(at + 1 - stride));
    high = std::max(high, at + stride >= size ? kUnbounded : static_cast<float>(at + stride));
  }

  const Camera* camera_;
  Vec2 low_{kUnbounded, kUnbounded}, high_{-kUnbounded, -kUnbounded};
};

constexpr int kLatticeSide = 49;

/// The bounds of the points of a lattice over `box` that all outlines allow, in shares of the box
/// from −½ to ½. They are inside out if there is none.
Bounds3 carve(const std::vector<Outline>& outlines, const CropBox& box) {
  Bounds3 kept{{1, 1, 1}, {-1, -1, -1}};
  for (int i = 0; i < kLatticeSide * kLatticeSide * kLatticeSide; ++i) {
    const Vector3<int> node{i % kLatticeSide, i / kLatticeSide % kLatticeSide,
                            i / kLatticeSide / kLatticeSide};
    const Vec3 at = node.as<float>() / (kLatticeSide - 1) - 0.5F;
    const Vec3d point = box.center + box.size * at.as<double>();
    if (!std::ranges::all_of(outlines, [&](const Outline& o) { return o.allows(point); })) continue;
    kept = {{lesser(kept.min.x, at.x), lesser(kept.min.y, at.y), lesser(kept.min.z, at.z)},
            {greater(kept.max.x, at.x), greater(kept.max.y, at.y), greater(kept.max.z, at.z)}};
  }
  return kept;
}

/// The part of `box` that `kept` stands for, with `margin` lattice steps on each side.
CropBox part_of(const CropBox& box, const Bounds3& kept, float margin) {
  return {box.center + box.size * ((kept.min + kept.max) / 2).as<double>(),
          box.size * (kept.max - kept.min + 2 * margin / (kLatticeSide - 1)).as<double>()};
}

}  // namespace

std::optional<CropBox> bound_silhouettes(std::span<const Frame> frames, Vec3d middle,
                                         double reach) {
  constexpr std::size_t kSampledPhotos = 32;
  std::vector<Outline> outlines;
  for (const Frame* frame : spread_sample(frames, kSampledPhotos)) {
    if (!frame->photo.has_alpha) continue;
    if (const Outline outline(*frame); !outline.is_empty()) outlines.push_back(outline);
  }
  const CropBox search{middle, Vec3d{2, 2, 2} * reach};
  const Bounds3 coarse = carve(outlines, search);
  const bool confined = min_component(coarse.min) > -0.49F && max_component(coarse.max) < 0.49F;
  if (coarse.min.x > coarse.max.x || !confined) return std::nullopt;
  const CropBox rough = part_of(search, coarse, 2);
  const Bounds3 fine = carve(outlines, rough);
  return fine.min.x > fine.max.x ? rough : part_of(rough, fine, 1);
}

}  // namespace hashlight
