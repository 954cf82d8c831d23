#include "splats/transform.h"

#include <algorithm>
#include <array>
#include <functional>

#include "device/parallel.h"
#include "math/rotation.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {
namespace {

using HarmonicsMatrix = std::array<std::array<float, kHarmonics>, kHarmonics>;

/// Entry (i, j) is the integral over the sphere of harmonic i times the turned harmonic j. Four
/// Gauss-Legendre heights and eight longitudes make that exact.
HarmonicsMatrix turn_of_harmonics(const Mat3& rotation) {
  constexpr Vec2 kHeightsAndWeights[] = {{-0.86113631F, 0.34785485F},
                                         {-0.33998104F, 0.65214515F},
                                         {0.33998104F, 0.65214515F},
                                         {0.86113631F, 0.34785485F}};
  constexpr int kLongitudes = 8;
  constexpr float kStep = 2 * kPi / kLongitudes;
  HarmonicsMatrix matrix{};
  for (const auto [z, weight] : kHeightsAndWeights) {
    for (int step = 0; step < kLongitudes; ++step) {
      const float radius = std::sqrt(1 - z * z);
      const Vec3 to{radius * std::cos(kStep * step), radius * std::sin(kStep * step), z};
      const Vec3 from = transpose(rotation) * to;
      float rows[kHarmonics], columns[kHarmonics];
      harmonics(to.x, to.y, to.z, rows);
      harmonics(from.x, from.y, from.z, columns);
      for (int i = 0; i < kHarmonics; ++i) {
        for (int j = 0; j < kHarmonics; ++j) matrix[i][j] += rows[i] * columns[j] * weight * kStep;
      }
    }
  }
  return matrix;
}

/// A turn mixes only the harmonics of one degree.
SplatColors turned(const SplatColors& colors, const HarmonicsMatrix& matrix, int degree) {
  SplatColors out{{colors.harmonics[0]}};
  for (int band = 1; band <= degree; ++band) {
    for (int i = band * band; i < harmonics_up_to(band); ++i) {
      for (int j = band * band; j < harmonics_up_to(band); ++j) {
        out.harmonics[i] += colors.harmonics[j] * matrix[i][j];
      }
    }
  }
  return out;
}

}  // namespace

void transform(SplatCloud& cloud, const Similarity& similarity) {
  const Mat3d& rotation = similarity.rotation;
  const auto [x, y, z, w] = quaternion_parts(rotation);
  const SplatRotation turn{static_cast<float>(w), Vec3d{x, y, z}.as<float>()};
  const bool turns = !(turn.xyz == Vec3{});
  const HarmonicsMatrix matrix = turn_of_harmonics(rotation.as<float>());
  const auto log_scale = static_cast<float>(std::log(similarity.scale));
  parallel_for(cloud.splats.size(), 4096, [&](std::size_t i) {
    auto& [shape, colors] = cloud.splats[i];
    shape.position =
        (rotation * shape.position.as<double>() * similarity.scale + similarity.shift).as<float>();
    shape.log_scale = shape.log_scale + log_scale;
    if (!turns) return;
    shape.rotation = after(turn, shape.rotation);
    colors = turned(colors, matrix, cloud.degree);
  });
}

std::vector<std::size_t> by_visibility(const std::vector<Splat>& splats, Vec3d viewpoint) {
  std::vector<std::pair<float, std::size_t>> ranks;
  for (const Splat& splat : splats) {
    const Vec3 size = scale_of(splat.shape);
    const Vec3 offset = splat.shape.position - viewpoint.as<float>();
    const float area = size.x * size.y + size.y * size.z + size.z * size.x;
    const float share = area / (area + dot(offset, offset) + 1e-30F);
    ranks.emplace_back(opacity_of(splat.shape.opacity_logit) * std::sqrt(share), ranks.size());
  }
  std::ranges::sort(ranks, std::greater{});
  std::vector<std::size_t> order(ranks.size());
  std::ranges::transform(ranks, order.begin(), [](const auto& rank) { return rank.second; });
  return order;
}

void keep_most_visible(std::vector<Splat>& splats, int count, Vec3d viewpoint) {
  if (std::ssize(splats) <= count) return;
  std::vector<std::size_t> kept = by_visibility(splats, viewpoint);
  kept.resize(count);
  std::ranges::sort(kept);
  for (int i = 0; i < count; ++i) splats[i] = splats[kept[i]];
  splats.resize(count);
}

std::vector<Splat> take_out(std::vector<Splat>& splats, const std::function<bool(Vec3d)>& test) {
  std::vector<std::uint8_t> passes(splats.size());
  parallel_for(splats.size(), 4096, [&](std::size_t i) {
    passes[i] = test(splats[i].shape.position.as<double>()) ? 1 : 0;
  });
  std::vector<Splat> taken;
  for (std::size_t i = 0; i < splats.size(); ++i) {
    if (passes[i] != 0) {
      taken.push_back(splats[i]);
    } else {
      splats[i - taken.size()] = splats[i];
    }
  }
  splats.resize(splats.size() - taken.size());
  return taken;
}

}  // namespace hashlight::splats
