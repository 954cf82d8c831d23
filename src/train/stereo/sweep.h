// Plane-sweep stereo (Collins, 1996) for one pixel: its patch is compared with what neighbouring
// photos show at each depth along its ray, by normalised cross-correlation (NCC).
#pragma once

#include <span>
#include <vector>

#include "camera/ray.h"

namespace hashlight {

/// A photo's small grey copy.
struct StereoView {
  static constexpr int kNeighbors = 4;

  RayCamera camera;        ///< Of the small copy.
  std::size_t offset = 0;  ///< Of its first pixel among those of all views.
  float nearest = 0;       ///< The least distance that is searched.
  int neighbors[kNeighbors] = {-1, -1, -1, -1};

  /// Where it shows a point of the model's frame; far outside the picture if that is behind it.
  HL_HOST_DEVICE Vec2 pixel_of(Vec3 point) const {
    const Vec3 local = transpose(camera.rotation) * (point - camera.position);
    if (!(depth_of(camera.intrinsics.lens, local) > 0)) return {-1e6F, -1e6F};
    return project(camera.intrinsics, local);
  }
  HL_HOST_DEVICE bool contains(Vec2 pixel, float margin) const {
    return pixel.x > margin && pixel.x < static_cast<float>(camera.intrinsics.width) - margin &&
           pixel.y > margin && pixel.y < static_cast<float>(camera.intrinsics.height) - margin;
  }
};

/// The camera of a copy whose sides are at most `long_side`.
inline RayCamera shrunk(RayCamera camera, int long_side) {
  Intrinsics& k = camera.intrinsics;
  const int longest = greater(greater(k.width, k.height), long_side);
  const auto shrink = [&](int& side, float& focal, float& center) {
    const int small = greater(side * long_side / longest, 1);
    const float scale = static_cast<float>(small) / static_cast<float>(side);
    side = small;
    focal *= scale;
    center *= scale;
  };
  shrink(k.width, k.fx, k.cx);
  shrink(k.height, k.fy, k.cy);
  return camera;
}

/// A pixel whose depth is sought.
struct Keypoint {
  int view = 0;
  Vec2 pixel;
};

class Sweep {
 public:
  static constexpr int kDepths = 256;
  /// A patch reaches this far from its pixel, with room to interpolate.
  static constexpr float kMargin = 4;

  const StereoView* views = nullptr;
  const float* pixels = nullptr;

  /// The distance along the keypoint's ray at which the photos agree; 0 if there is none, or more
  /// than one.
  HL_HOST_DEVICE float operator()(Keypoint keypoint) const {
    const StereoView& view = views[keypoint.view];
    const Patch patch = patch_at(view, keypoint.pixel);
    const Rays rays = rays_at(view, keypoint.pixel);
    const auto distance = [&](float step) { return view.nearest * kDepths / (step + 0.25F); };

    float best = 0, second = 0, best_step = 0;
    float earlier = -1, last = -1;
    for (int step = 0; step <= kDepths; ++step) {
      const float score = agreement(view, patch, rays, distance(static_cast<float>(step)));
      if (last > earlier && last >= score) {
        second = greater(second, lesser(best, last));
        // A parabola through three scores places the peak between steps.
        const float shift = step > 1 ? (score - earlier) / (4 * last - 2 * (score + earlier)) : 0;
        if (last > best) best_step = static_cast<float>(step - 1) + shift;
        best = greater(best, last);
      }
      earlier = last;
      last = score;
    }
    const bool stands_out = best > 0.7F && 1 - best < 0.7F * (1 - second) - 0.01F;
    return stands_out ? distance(best_step) : 0;
  }

  static constexpr int kSide = 5, kTaps = kSide * kSide;
  static constexpr float kSpacing = 1.5F;  ///< Of the taps, in pixels.

  /// With a mean of zero and a length of one.
  struct Patch {
    float tap[kTaps];
  };
  /// Through a patch's centre, and through the taps to its right and below.
  struct Rays {
    Ray center, right, below;
  };

  HL_HOST_DEVICE static Rays rays_at(const StereoView& view, Vec2 at) {
    return {view.camera.ray_through(at), view.camera.ray_through({at.x + kSpacing, at.y}),
            view.camera.ray_through({at.x, at.y + kSpacing})};
  }

  HL_HOST_DEVICE Patch patch_at(const StereoView& view, Vec2 center) const {
    Patch patch{};
    float mean = 0, squares = 1e-12F;
    read(view, center, {kSpacing, 0}, {0, kSpacing}, [&](int tap, float grey) {
      patch.tap[tap] = grey;
      mean += grey / kTaps;
    });
    for (float& grey : patch.tap) squares += square(grey -= mean);
    for (float& grey : patch.tap) grey /= std::sqrt(squares);
    return patch;
  }

  /// The NCC of `patch`, facing its camera at `distance`, with what `other` shows there.
  HL_HOST_DEVICE float correlation(const StereoView& other, const Patch& patch, const Rays& rays,
                                   float distance) const {
    constexpr float kUnseen = 0.4F;  // Speaks neither for nor against.
    const Vec2 center = other.pixel_of(rays.center.at(distance));
    const auto way_to = [&](const Ray& ray) {
      const Vec2 pixel = other.pixel_of(ray.at(distance));
      return Vec2{pixel.x - center.x, pixel.y - center.y};
    };
    if (!other.contains(center, kMargin)) return kUnseen;
    const Vec2 right = way_to(rays.right), below = way_to(rays.below);
    const float reach =
        greater(std::abs(right.x) + std::abs(below.x), std::abs(right.y) + std::abs(below.y));
    if (!other.contains(center, 2 * reach + 1) || !(length(right) + length(below) < 1e3F))
      return kUnseen;
    float sum = 0, squares = 0, product = 0;
    read(other, center, right, below, [&](int tap, float grey) {
      sum += grey;
      squares += square(grey);
      product += grey * patch.tap[tap];
    });
    return product / std::sqrt(greater(squares - square(sum) / kTaps, 0.0F) + 1e-4F);
  }

  /// The mean over the neighbours but the worst, from which the point may be hidden.
  HL_HOST_DEVICE float agreement(const StereoView& view, const Patch& patch, const Rays& rays,
                                 float distance) const {
    float sum = 0, worst = 1;
    for (const int neighbor : view.neighbors) {
      const float score = neighbor < 0 ? 0.4F : correlation(views[neighbor], patch, rays, distance);
      sum += score;
      worst = lesser(worst, score);
    }
    return (sum - worst) / (StereoView::kNeighbors - 1);
  }

 private:
  /// Calls `use(tap, grey)` for a patch whose taps are `right` and `below` apart.
  template <typename Use>
  HL_HOST_DEVICE void read(const StereoView& view, Vec2 center, Vec2 right, Vec2 below,
                           Use use) const {
    const int width = view.camera.intrinsics.width;
    for (int tap = 0; tap < kTaps; ++tap) {
      const int column = tap % kSide - kSide / 2, row = tap / kSide - kSide / 2;
      const auto across = static_cast<float>(column), down = static_cast<float>(row);
      const float x = center.x + across * right.x + down * below.x - 0.5F;
      const float y = center.y + across * right.y + down * below.y - 0.5F;
      const int left = static_cast<int>(x), top = static_cast<int>(y);
      const float* const corner = pixels + view.offset + (top * width + left);
      const float share = x - static_cast<float>(left);
      use(tap, mix(mix(corner[0], corner[1], share), mix(corner[width], corner[width + 1], share),
                   y - static_cast<float>(top)));
    }
  }
};

/// `Sweep` for each keypoint, on the GPU.
std::vector<float> sweep_on_gpu(std::span<const StereoView> views, std::span<const float> pixels,
                                std::span<const Keypoint> keypoints);

}  // namespace hashlight
