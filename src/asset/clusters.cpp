#include "asset/clusters.h"

#include "device/parallel.h"
#include "math/random.h"

namespace hashlight {
namespace {

std::uint32_t nearest_center(Vec3 point, std::span<const Vec3> centers) {
  const auto distance = [&](Vec3 center) { return dot(center - point, center - point); };
  return std::ranges::min_element(centers, {}, distance) - centers.begin();
}

}  // namespace

std::vector<std::uint32_t> k_means(std::span<const Vec3> points, int count) {
  constexpr int kSamples = 10'000, kCandidates = 30, kRounds = 12;
  Random random(0, 0);
  std::vector<Vec3> sample(kSamples);
  for (Vec3& point : sample) point = points[random.below(points.size())];

  // Each centre starts at the one of a few points that is farthest from those before it.
  std::vector<Vec3> centers{sample[0]};
  const auto gap = [&](Vec3 point) {
    return length(point - centers[nearest_center(point, centers)]);
  };
  for (int i = 1; i < count; ++i) {
    centers.push_back(
        std::ranges::max(std::span(sample).subspan(i * kCandidates, kCandidates), {}, gap));
  }
  for (int round = 0; round < kRounds; ++round) {
    std::vector<Vec3> sums(count);
    std::vector<float> members(count);
    for (const Vec3 point : sample) {
      const std::uint32_t cluster = nearest_center(point, centers);
      sums[cluster] += point;
      ++members[cluster];
    }
    for (int i = 0; i < count; ++i) {
      if (members[i] > 0) centers[i] = sums[i] / members[i];
    }
  }
  std::vector<std::uint32_t> clusters(points.size());
  parallel_for(points.size(), 1 << 12,
               [&](std::size_t i) { clusters[i] = nearest_center(points[i], centers); });
  return clusters;
}

}  // namespace hashlight
