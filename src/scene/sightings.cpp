#include "scene/sightings.h"

#include "camera/lens.h"
#include "image/photo.h"

namespace hashlight {
namespace {

constexpr std::size_t kSampledCameras = 64;
constexpr std::size_t kSampledPoints = 8192;
constexpr std::size_t kEnoughSightings = 32;
constexpr int kProbesAcross = 12;

using FrameSample = std::vector<const Frame*>;

/// Sightings on a grid of rays. `depth_at(frame, column, row)` is along the camera's axis, or 0.
template <typename DepthAt>
std::vector<Sighting> along_rays(const FrameSample& frames, DepthAt depth_at) {
  std::vector<Sighting> sightings;
  for (const Frame* frame : frames) {
    const Intrinsics& k = frame->camera.intrinsics;
    const Pose& pose = frame->camera.pose;
    for (int probe = 0; probe < kProbesAcross * kProbesAcross; ++probe) {
      const int column = probe % kProbesAcross;
      const int row = probe / kProbesAcross;
      const Vec2 pixel{(column + 0.5F) * k.width / kProbesAcross,
                       (row + 0.5F) * k.height / kProbesAcross};
      const Vec3 direction = unproject(k, pixel);
      const double distance = depth_at(*frame, column, row) / depth_of(k.lens, direction);
      if (!(distance > 0 && std::isfinite(distance))) continue;
      const Vec3d local = ray_start(k, pixel).as<double>() + direction.as<double>() * distance;
      sightings.push_back({pose.position + pose.rotation * local, distance});
    }
  }
  return sightings;
}

double measured_depth(const Frame& frame, int column, int row) {
  const DepthMap& map = frame.depth;
  if (map.depths.empty()) return 0;
  const std::size_t y = nearest_pixel(row, kProbesAcross, map.height);
  return map.depths[y * map.width + nearest_pixel(column, kProbesAcross, map.width)];
}

std::vector<Sighting> points_in_view(const FrameSample& frames, std::span<const Vec3d> points) {
  std::vector<Sighting> sightings;
  for (const Vec3d* point : spread_sample(points, kSampledPoints)) {
    for (const Frame* frame : frames) {
      if (!in_view(frame->camera, *point)) continue;
      sightings.push_back({*point, length(*point - frame->camera.pose.position)});
    }
  }
  return sightings;
}

}  // namespace

bool in_view(const Camera& camera, Vec3d point) {
  const Intrinsics& k = camera.intrinsics;
  const Vec3 local = seen_from(camera.pose, point);
  if (!(depth_of(k.lens, local) > 0)) return false;
  const Vec2 pixel = to_pixel(k, flatten(k.lens, local));
  return pixel.x >= 0 && pixel.y >= 0 && pixel.x <= k.width && pixel.y <= k.height;
}

std::vector<Sighting> gather_sightings(std::span<const Frame> frames, std::span<const Vec3d> points,
                                       std::optional<DepthRange> range) {
  const FrameSample sample = spread_sample(frames, kSampledCameras);
  std::vector<Sighting> sightings = along_rays(sample, measured_depth);
  if (sightings.size() < kEnoughSightings) sightings = points_in_view(sample, points);
  if (sightings.size() >= kEnoughSightings) return sightings;
  if (!range) return {};
  // Surfaces are taken as evenly spread in inverse depth, and each row and column gets all depths.
  return along_rays(sample, [&](const Frame&, int column, int row) {
    const double share = (column + 5 * row) % kProbesAcross / (kProbesAcross - 1.0);
    return 1 / ((1 - share) / range->nearest + share / range->farthest);
  });
}

}  // namespace hashlight
