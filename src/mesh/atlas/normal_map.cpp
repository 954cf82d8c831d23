#include "mesh/atlas/normal_map.h"

#include "image/photo.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

/// The unit part of `v` across a unit normal, or zero.
Vec3 unit_across(Vec3 v, Vec3 normal) {
  const Vec3 part = v - normal * dot(normal, v);
  return length(part) > 1e-4F * length(v) + 1e-15F ? normalize(part) : Vec3{};
}

/// The colour that turns an interpolated normal and tangent into `wanted`.
Srgb8 normal_map_color(Vec3 wanted, Vec3 normal, Vec3 tangent) {
  constexpr float kLeastHeight = 0.1F;
  const Vec3 right = unit_across(tangent, normal);
  const Vec3 local{dot(wanted, right), dot(wanted, cross(normal, right)),
                   greater(dot(wanted, normal), kLeastHeight)};
  const auto [r, g, b] = normalize(local) / 2 + 0.5F;
  return {quantize<std::uint8_t>(r), quantize<std::uint8_t>(g), quantize<std::uint8_t>(b)};
}

}  // namespace

std::vector<Vec3> vertex_tangents(const Atlas& atlas, std::span<const Vec3> positions,
                                  std::span<const Vec3> normals) {
  std::vector<Vec3> tangents(positions.size());
  for (Corner corner = 0; corner < 3 * atlas.faces.size(); ++corner) {
    const std::uint32_t a = vertex_at(atlas.faces, corner);
    const std::uint32_t b = vertex_at(atlas.faces, next_corner(corner));
    const std::uint32_t c = vertex_at(atlas.faces, previous_corner(corner));
    const Vec3 to_b = positions[b] - positions[a], to_c = positions[c] - positions[a];
    const Vec3 along_x = to_c * (atlas.places[b].y - atlas.places[a].y) -
                         to_b * (atlas.places[c].y - atlas.places[a].y);
    const float cosine = dot(unit_across(to_b, normals[a]), unit_across(to_c, normals[a]));
    tangents[a] += unit_across(along_x, normals[a]) * std::acos(clamp(cosine, -1.0F, 1.0F));
  }
  for (std::size_t i = 0; i < tangents.size(); ++i) {
    tangents[i] = unit_across(tangents[i], normals[i]);
    if (tangents[i] == Vec3{}) {
      tangents[i] = rotation_with_z(normals[i].as<double>(), {0, 0, 1}).x.as<float>();
    }
  }
  return tangents;
}

DetailedSurface::DetailedSurface(Surface surface)
    : surface_(std::move(surface)), normals_(vertex_normals(surface_)), rings_(surface_) {}

Vec3 DetailedSurface::normal_over(const SurfacePoint& point, std::uint32_t& start) const {
  const auto squared_miss = [&](std::uint32_t vertex) {
    constexpr float kIgnoredHeight = 0.9F;
    const Vec3 offset = surface_.positions[vertex] - point.position;
    return dot(offset, offset) - kIgnoredHeight * square(dot(offset, point.normal));
  };
  for (;;) {
    const std::uint32_t here = start;
    const float miss = squared_miss(here);
    float least = miss;
    Vec3 sum = normals_[here];
    for (const std::uint32_t other : rings_.around(here)) {
      const float other_miss = squared_miss(other);
      if (other_miss < least) least = other_miss, start = other;
      // A neighbour counts fully halfway to it, and not at all at this vertex.
      const Vec3 edge = surface_.positions[other] - surface_.positions[here];
      sum += normals_[other] *
             square(greater(1 - (other_miss - miss) / (dot(edge, edge) + 1e-12F), 0.0F));
    }
    if (start == here) return length(sum) > 1e-6F ? normalize(sum) : point.normal;
  }
}

Texture bake_normal_map(const DetailedSurface& detail,
                        std::span<const std::uint32_t> detail_vertices, const Atlas& atlas,
                        const TexelMap& texels, std::span<const SurfacePoint> points,
                        std::span<const Vec3> tangents) {
  auto colors = large_vector<Srgb8>(points.size());
  parallel_ranges(points.size(), 1 << 12, thread_count(), [&](IndexRange range, int /*worker*/) {
    std::uint32_t start = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const FacePoint& on = texels.points[i];
      // A face's points mostly follow each other, so a walk goes on from where the last one ended.
      if (i == range.begin || on.face != texels.points[i - 1].face) {
        const std::array weights{on.weights.x, on.weights.y, on.weights.z};
        start = detail_vertices[atlas.faces[on.face]
                                           [std::ranges::max_element(weights) - weights.begin()]];
      }
      colors[i] = normal_map_color(detail.normal_over(points[i], start), points[i].normal,
                                   on.of(atlas.faces, tangents));
    }
  });
  return {atlas.size, texels.spread(colors)};
}

}  // namespace hashlight
