#include "train/check/photo_pair.h"

#include <algorithm>
#include <functional>
#include <numbers>

#include "image/pixel.h"

namespace hashlight {
namespace {

constexpr int kCopySide = 192;
constexpr int kLeastPhotoSide = 64;
constexpr std::size_t kMostCorners = 64;

/// The smaller eigenvalue of the gradients' covariance around a pixel (Shi and Tomasi, 1994).
float cornerness(const float* pixel, int width) {
  constexpr int kReach = 2, kArea = (2 * kReach + 1) * (2 * kReach + 1);
  float xx = 0, xy = 0, yy = 0;
  for (int row = -kReach; row <= kReach; ++row) {
    for (int column = -kReach; column <= kReach; ++column) {
      const float* const here = pixel + (row * width + column);
      const float across = here[1] - here[-1], down = here[width] - here[-width];
      xx += across * across;
      xy += across * down;
      yy += down * down;
    }
  }
  return (xx + yy - length(Vec2{xx - yy, 2 * xy})) / (2 * kArea);
}

/// The strongest corners, with at most one in each cell of a grid.
std::vector<Vec2> find_corners(const float* grey, int width, int height) {
  constexpr int kCells = 12, kBorder = static_cast<int>(Sweep::kMargin) + 1;
  constexpr float kLeastCornerness = 2e-4F;
  struct Corner {
    float strength = 0;
    Vec2 pixel;
  };
  std::vector<Corner> cells(std::size_t{kCells} * kCells);
  for (int y = kBorder; y < height - kBorder; ++y) {
    for (int x = kBorder; x < width - kBorder; ++x) {
      const float strength = cornerness(grey + (y * width + x), width);
      Corner& best = cells[y * kCells / height * kCells + x * kCells / width];
      if (strength > best.strength) best = {strength, {x + 0.5F, y + 0.5F}};
    }
  }
  std::ranges::stable_sort(cells, std::greater{}, &Corner::strength);
  std::vector<Vec2> corners;
  for (const auto& [strength, pixel] : cells) {
    if (strength > kLeastCornerness && corners.size() < kMostCorners) corners.push_back(pixel);
  }
  return corners;
}

}  // namespace

bool PhotoPair::can_use(const Frame& frame) {
  return std::min(frame.photo.width, frame.photo.height) >= kLeastPhotoSide &&
         frame.camera.intrinsics.lens.model != LensModel::kOrthographic;
}

PhotoPair::PhotoPair(const Frame& first, const Frame& second)
    : first_(add_view(first)), second_(add_view(second)) {
  const Intrinsics& size = first_.camera.intrinsics;
  corners_ = find_corners(pixels_.data(), size.width, size.height);
}

StereoView PhotoPair::add_view(const Frame& frame) {
  const StereoView view{shrunk({frame.camera.intrinsics}, kCopySide), pixels_.size()};
  const Intrinsics& small = view.camera.intrinsics;
  const Photo& photo = frame.photo;
  // Each pixel is the mean of a few taps, so that large photos cost no more.
  constexpr int kTaps = 4;
  const auto source = [](int pixel, int tap, int small_side, int side) {
    return (std::size_t{2} * (kTaps * pixel + tap) + 1) * side / (2 * kTaps * small_side);
  };
  for (int y = 0; y < small.height; ++y) {
    for (int x = 0; x < small.width; ++x) {
      Vec3 sum;
      for (int tap = 0; tap < kTaps * kTaps; ++tap) {
        const std::size_t index = source(y, tap / kTaps, small.height, photo.height) * photo.width +
                                  source(x, tap % kTaps, small.width, photo.width);
        sum += read_pixel(photo.bytes.data(), photo.format, index).rgb;
      }
      pixels_.push_back((sum.x + sum.y + sum.z) / (3 * kTaps * kTaps));
    }
  }
  return view;
}

std::vector<CornerMatch> PhotoPair::match(const Pose& first, const Pose& second) const {
  const Vec3d way = transpose(first.rotation) * (second.position - first.position);
  const double baseline = length(way);
  StereoView placed = second_;
  placed.camera.rotation = (transpose(first.rotation) * second.rotation).as<float>();
  if (baseline > 0) placed.camera.position = (way / baseline).as<float>();
  std::vector<CornerMatch> matches;
  for (const Vec2 corner : corners_) {
    matches.push_back(seek(corner, placed));
    matches.back().depth *= baseline;
  }
  return matches;
}

CornerMatch PhotoPair::seek(Vec2 corner, const StereoView& second) const {
  constexpr float kWidestAngle = 0.8F, kMostSteps = 400;
  const Sweep sweep{.pixels = pixels_.data()};
  const Sweep::Patch patch = sweep.patch_at(first_, corner);
  const Sweep::Rays rays = Sweep::rays_at(first_, corner);
  const Intrinsics& k = first_.camera.intrinsics;
  CornerMatch best{.place = {corner.x / k.width, corner.y / k.height}};
  if (!rays.center.exists()) return best;

  // Even steps of the angle between the two cameras' rays are about even steps in the picture.
  // They end before the point is twice as near to one camera as to the other.
  const float outer =
      std::acos(clamp(-dot(rays.center.direction, second.camera.position), -1.0F, 1.0F));
  const float widest = std::min({kWidestAngle, outer / 2, std::numbers::pi_v<float> - outer});
  const float focal = std::abs(second.camera.intrinsics.fx);
  const float step = std::max(0.75F / focal, widest / kMostSteps);
  for (int i = 0; (i + 0.1F) * step < widest; ++i) {
    const float angle = (i + 0.1F) * step;
    const float distance = std::sin(outer - angle) / std::sin(angle);
    const float score = sweep.correlation(second, patch, rays, distance);
    // Cameras in one spot see the same at every distance, which must count as no parallax.
    if (!(score > best.score + 1e-3F)) continue;
    best = {best.place, score, angle * focal, depth_of(k.lens, rays.center.at(distance))};
  }
  return best;
}

}  // namespace hashlight
