#include "splats/seeding.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "camera/sub_camera.h"
#include "core/fail.h"
#include "device/parallel.h"
#include "math/random.h"
#include "splats/coarse_view.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {
namespace {

struct Seed {
  Vec3 position;
  Vec3 normal{0, 0, 1};
  Vec3 color{0.5F, 0.5F, 0.5F};
  /// Limits on the distance to its neighbours: a pixel, and the gap between its own photo's seeds.
  float finest = 1e-7F, widest = 1e30F;
};

/// How much a pixel differs from those nearby, plus what a `plain` one is worth. It is nothing
/// where the photo is empty or masked.
float detail_at(const Photo& photo, int x, int y, float plain) {
  constexpr int kReach = 2;
  constexpr float kMostDetail = 0.3F;
  const Rgba here = photo.at(x, y);
  if (here.alpha < 0.5F) return 0;
  const auto change = [&](int dx, int dy) {
    const Rgba there =
        photo.at(clamp(x + dx, 0, photo.width - 1), clamp(y + dy, 0, photo.height - 1));
    return length(there.rgb - here.rgb);
  };
  const float detail =
      change(kReach, 0) + change(-kReach, 0) + change(0, kReach) + change(0, -kReach);
  return plain + lesser(detail / 4, kMostDetail);
}

/// The pixels of one photo that can become seeds, with the chance of each.
struct Candidates {
  CoarseView view;
  std::vector<float> appeals;

  Candidates(const Lesson& lesson, double pixels) : view(lesson.camera, pixels) {}

  void judge(const Photo& photo) {
    constexpr float kPlain = 0.05F;
    appeals.resize(view.count());
    for (int i = 0; i < view.count(); ++i) {
      appeals[i] = detail_at(photo, view.photo_x(i), view.photo_y(i), kPlain);
    }
  }
};

/// Where a ray leaves a sphere around the field; it starts inside.
class FarShell {
 public:
  FarShell(const CropBox& bounds, std::span<const Lesson> lessons)
      : center_(bounds.center.as<float>()), radius_(static_cast<float>(length(bounds.size))) {
    for (const Lesson& lesson : lessons) {
      radius_ = greater(radius_, 4 * length(lesson.camera.pose.position.as<float>() - center_));
    }
  }

  float distance_along(const Ray& ray) const {
    const Vec3 offset = ray.origin - center_;
    const float along = dot(offset, ray.direction);
    return std::sqrt(square(along) + square(radius_) - dot(offset, offset)) - along;
  }

 private:
  Vec3 center_;
  float radius_;
};

/// `odds` times its appeal is a pixel's chance of a seed.
std::vector<Seed> seeds_of(const Lesson& lesson, const Candidates& candidates,
                           const SurfaceMap& surface, const FarShell& shell, float odds,
                           Random random) {
  const CoarseView& view = candidates.view;
  const RayCamera camera = RayCamera::from(lesson.camera, Framing{});
  std::vector<Seed> seeds;
  for (int i = 0; i < view.count(); ++i) {
    const float chance = lesser(odds * candidates.appeals[i], 1.0F);
    if (random.uniform() >= chance) continue;
    const int x = view.photo_x(i), y = view.photo_y(i);
    const Rgba pixel = lesson.photo->at(x, y);
    Seed seed{surface.points[i].as<float>(), surface.normals[i], pixel.rgb / pixel.alpha};
    float depth = surface.depths[i];
    if (depth == 0) {
      const Ray ray = camera.ray_through({x + 0.5F, y + 0.5F});
      if (lesson.is_cut_out || !ray.exists()) continue;
      depth = shell.distance_along(ray);
      seed.position = ray.at(depth);
      seed.normal = -ray.direction;
    }
    seed.finest = static_cast<float>(length_of_pixels(lesson.camera.intrinsics, 1, depth));
    seed.widest = seed.finest * static_cast<float>(view.stride) / std::sqrt(chance);
    if (std::isfinite(length(seed.position) + seed.widest)) seeds.push_back(seed);
  }
  return seeds;
}

/// A point's place along a Z-order curve, which is finest around the middle of the framing.
std::uint64_t morton_code(Vec3 point, const Framing& framing) {
  const auto spread = [](double value) {
    const double share = 0.5 + 0.5 * value / (1 + std::abs(value));
    auto bits = static_cast<std::uint64_t>(share * 0x1fffff);
    bits = (bits | bits << 32) & 0x1f00000000ffffU;
    bits = (bits | bits << 16) & 0x1f0000ff0000ffU;
    bits = (bits | bits << 8) & 0x100f00f00f00f00fU;
    bits = (bits | bits << 4) & 0x10c30c30c30c30c3U;
    return (bits | bits << 2) & 0x1249249249249249U;
  };
  const Vec3d local = framing.to_model(point.as<double>()) - 0.5;
  return spread(local.x) | spread(local.y) << 1 | spread(local.z) << 2;
}

/// Puts neighbours in space near each other in memory.
std::vector<Seed> in_morton_order(const std::vector<Seed>& seeds, const Framing& framing) {
  std::vector<std::pair<std::uint64_t, std::size_t>> keys(seeds.size());
  parallel_for(seeds.size(), 4096, [&](std::size_t i) {
    keys[i] = {morton_code(seeds[i].position, framing), i};
  });
  std::ranges::sort(keys);
  std::vector<Seed> sorted = large_vector<Seed>(seeds.size());
  parallel_for(seeds.size(), 4096, [&](std::size_t i) { sorted[i] = seeds[keys[i].second]; });
  return sorted;
}

/// The root of the mean squared distance to the three nearest of the seeds around it in the list.
float spacing_at(const std::vector<Seed>& seeds, std::size_t index) {
  constexpr std::size_t kReach = 32;
  const Seed& seed = seeds[index];
  std::array<float, 3> nearest{};
  nearest.fill(square(lesser(seed.widest, 1e15F)));
  for (std::size_t i = index - lesser(index, kReach); i < lesser(index + kReach, seeds.size());
       ++i) {
    if (i == index) continue;
    float squared = dot(seeds[i].position - seed.position, seeds[i].position - seed.position);
    for (float& known : nearest) {
      if (squared < known) std::swap(squared, known);
    }
  }
  return greater(std::sqrt((nearest[0] + nearest[1] + nearest[2]) / 3), seed.finest);
}

/// `shape` holds the sizes across and along the normal, against the spacing.
std::vector<Splat> splats_of(const std::vector<Seed>& unordered, const Framing& framing, Vec3 shape,
                             float opacity) {
  const std::vector<Seed> seeds = in_morton_order(unordered, framing);
  std::vector<Splat> splats = large_vector<Splat>(seeds.size());
  parallel_for(seeds.size(), 4096, [&](std::size_t i) {
    const Seed& seed = seeds[i];
    const Vec3 normal = seed.normal.z < 0 ? -seed.normal : seed.normal;
    splats[i].shape = {
        .position = seed.position,
        .opacity_logit = logit_of(opacity),
        .rotation = unit({1 + normal.z, cross(Vec3{0, 0, 1}, normal)}),
        .log_scale = each(shape * spacing_at(seeds, i), [](float size) { return std::log(size); })};
    splats[i].colors.harmonics[0] = coefficient_of(seed.color);
  });
  return splats;
}

/// At most `count` of the items, evenly spread.
template <typename T>
std::vector<T> thinned(std::vector<T> items, std::size_t count) {
  if (items.size() <= count) return items;
  for (std::size_t i = 0; i < count; ++i) items[i] = items[i * items.size() / count];
  items.resize(count);
  return items;
}

}  // namespace

double splats_for_detail(std::span<const Lesson> lessons) {
  constexpr double kSplatsPerDetail = 0.16, kSampledPixels = 4096;
  constexpr float kPlain = 0.01F;
  return kSplatsPerDetail * parallel_sum(lessons.size(), 1, [&](std::size_t photo) {
           const CoarseView view(lessons[photo].camera, kSampledPixels);
           double sum = 0;
           for (int i = 0; i < view.count(); ++i) {
             sum += detail_at(*lessons[photo].photo, view.photo_x(i), view.photo_y(i), kPlain);
           }
           return sum * view.stride * view.stride;
         });
}

std::vector<Splat> seed_from_field(Renderable& field, std::span<const Lesson> lessons,
                                   int max_splats, std::uint32_t seed) {
  constexpr double kPixelsPerSeed = 4;
  constexpr float kSize = 0.85F, kFlatness = 0.6F, kOpacity = 0.2F;
  const int count = greater(static_cast<int>(kSeedShare * max_splats), 1);
  std::vector<Candidates> candidates;
  for (const Lesson& lesson : lessons) {
    candidates.emplace_back(lesson, kPixelsPerSeed * count / static_cast<double>(lessons.size()));
  }
  const double appeals = parallel_sum(lessons.size(), 1, [&](std::size_t i) {
    candidates[i].judge(*lessons[i].photo);
    return std::accumulate(candidates[i].appeals.begin(), candidates[i].appeals.end(), 0.0);
  });
  const auto odds = static_cast<float>(count / greater(appeals, 1.0));

  const FarShell shell(field.bounds(), lessons);
  std::vector<SurfaceMap> surfaces;
  for (const Candidates& each : candidates) {
    surfaces.push_back(field.render_surface(each.view.camera));
  }
  std::vector<Seed> seeds =
      parallel_collect<Seed>(lessons.size(), 1, [&](std::size_t i, std::vector<Seed>& list) {
        list = seeds_of(lessons[i], candidates[i], surfaces[i], shell, odds,
                        Random(seed, static_cast<std::uint32_t>(i)));
      });
  if (seeds.empty()) fail("the field shows no surface to put splats on; train it for longer");
  return splats_of(thinned(std::move(seeds), count), field.framing(), Vec3{1, 1, kFlatness} * kSize,
                   kOpacity);
}

std::vector<Splat> seed_from_points(const Scene& scene, int max_splats) {
  if (scene.points.empty()) fail("the scene has no sparse points; start the splats from the field");
  std::vector<Seed> seeds;
  const auto widest = static_cast<float>(0.1 / scene.framing.scale);
  for (const Vec3d point : scene.points) {
    seeds.push_back({.position = point.as<float>(), .finest = widest / 1000, .widest = widest});
  }
  return splats_of(thinned(std::move(seeds), max_splats), scene.framing, {1, 1, 1}, 0.1F);
}

}  // namespace hashlight::splats
