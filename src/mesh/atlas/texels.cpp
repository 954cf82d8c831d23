#include "mesh/atlas/texels.h"

#include <utility>

namespace hashlight {
namespace {

constexpr std::uint32_t kNoPoint = UINT32_MAX;

/// To the four texels around one. A step that would leave the texture is 0.
std::array<int, 4> steps_from(std::uint32_t texel, int size) {
  const auto [y, x] = std::div(static_cast<int>(texel), size);
  return {x > 0 ? -1 : 0, x + 1 < size ? 1 : 0, y > 0 ? -size : 0, y + 1 < size ? size : 0};
}

/// Grows the charts ring by ring until they meet.
void fill_gaps(std::vector<std::uint32_t>& shown, std::vector<std::uint32_t> ring, int size) {
  while (!ring.empty()) {
    std::vector<std::uint32_t> next;
    for (const std::uint32_t texel : ring) {
      for (const int step : steps_from(texel, size)) {
        if (shown[texel + step] != kNoPoint) continue;
        shown[texel + step] = shown[texel];
        next.push_back(texel + step);
      }
    }
    ring = std::move(next);
  }
}

}  // namespace

TexelMap::TexelMap(const Atlas& atlas)
    : size(atlas.size), shown(std::size_t{1} * size * size, kNoPoint) {
  const auto flat = [&](std::size_t face) {
    const auto [a, b, c] = atlas.faces[face];
    return FlatTriangle{{atlas.places[a], atlas.places[b], atlas.places[c]}};
  };
  // Charts share no texel, so threads can claim them side by side. At first `shown` holds faces.
  auto distances = large_vector<float>(shown.size());
  texels = parallel_collect<std::uint32_t>(
      atlas.chart_ends.size(), 1, [&](std::size_t chart, auto& claimed) {
        const std::size_t first = chart == 0 ? 0 : atlas.chart_ends[chart - 1];
        for (std::size_t face = first; face < atlas.chart_ends[chart]; ++face) {
          const FlatTriangle triangle = flat(face);
          triangle.each_within(size, size, 1, [&](int x, int y) {
            const int texel = y * size + x;
            const bool is_new = shown[texel] == kNoPoint;
            if (!is_new && distances[texel] == 0) return;
            const float distance = triangle.nearest({x + 0.5F, y + 0.5F}).distance;
            if (!is_new && distance >= distances[texel]) return;
            if (is_new) claimed.push_back(texel);
            shown[texel] = face;
            distances[texel] = distance;
          });
        }
      });

  points = large_vector<FacePoint>(texels.size());
  parallel_for(texels.size(), 1 << 12, [&](std::size_t i) {
    const auto [y, x] = std::div(static_cast<int>(texels[i]), size);
    const std::uint32_t face = std::exchange(shown[texels[i]], i);
    points[i] = {face, flat(face).nearest({x + 0.5F, y + 0.5F}).weights};
  });
  fill_gaps(shown, texels, size);
}

std::vector<SurfacePoint> TexelMap::surface_points(std::span<const Face> faces,
                                                   std::span<const Vec3> positions,
                                                   std::span<const Vec3> normals) const {
  auto found = large_vector<SurfacePoint>(points.size());
  parallel_for(points.size(), 1 << 12, [&](std::size_t i) {
    found[i] = {points[i].of(faces, positions), normalize(points[i].of(faces, normals) + 1e-6F)};
  });
  return found;
}

}  // namespace hashlight
