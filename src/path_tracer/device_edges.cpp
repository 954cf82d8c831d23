#include "path_tracer/device_edges.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "device/parallel.h"
#include "path_tracer/alias_table.h"
#include "path_tracer/device_mesh.h"

namespace hashlight::tracing {
namespace {

/// Calls `visit(first, previous, index)` for each index below `count`, in the order of their keys.
/// The other two are the first and the latest index with the same key.
template <typename KeyOf, typename Visit>
void each_by_key(std::size_t count, const KeyOf& key_of, const Visit& visit) {
  std::vector<std::pair<decltype(key_of(0)), std::uint32_t>> sorted(count);
  for (std::uint32_t i = 0; i < count; ++i) sorted[i] = {key_of(i), i};
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t first = 0, i = 0; i < count; ++i) {
    if (sorted[i].first != sorted[first].first) first = i;
    visit(sorted[first].second, sorted[i == first ? i : i - 1].second, sorted[i].second);
  }
}

std::vector<std::uint32_t> find_twins(const std::vector<Vec3>& positions,
                                      const std::vector<PackedFace>& faces) {
  std::vector<std::uint32_t> places(positions.size());
  each_by_key(
      positions.size(),
      [&](std::uint32_t i) { return std::tuple(positions[i].x, positions[i].y, positions[i].z); },
      [&](std::uint32_t first, std::uint32_t /*previous*/, std::uint32_t i) { places[i] = first; });
  std::vector<std::uint32_t> twins(3 * faces.size());
  each_by_key(
      twins.size(),
      [&](std::uint32_t i) {
        const HalfEdge edge = HalfEdge::at(faces.data(), i);
        const std::uint32_t a = places[edge.from], b = places[edge.to], c = places[edge.opposite];
        // A face without area, as at the pole of a globe, meets no other.
        if (a == b || b == c || c == a) return ~std::uint64_t{i};
        return std::uint64_t{lesser(a, b)} << 32 | greater(a, b);
      },
      [&](std::uint32_t first, std::uint32_t previous, std::uint32_t i) {
        twins[previous] = i;
        twins[i] = first;
      });
  return twins;
}

/// The unit normal of a half-edge's face, turned as the half-edge `from` → `to` would have it. It
/// is not finite for a face without area.
Vec3 wing_normal(Vec3 from, Vec3 to, Vec3 opposite) {
  return unit(cross(to - from, opposite - from));
}

}  // namespace

DeviceEdges::DeviceEdges(Executor& executor, const MeshScene& scene)
    : scene_(scene),
      faces_(packed_faces(scene)),
      twins_(find_twins(scene.positions, faces_)),
      device_twins_(executor),
      table_(executor),
      chances_(executor) {
  device_twins_.assign(twins_);
}

bool DeviceEdges::shading_jumps_at(std::uint32_t half_edge) const {
  const std::uint32_t twin = twins_[half_edge], material = faces_[half_edge / 3].material;
  const HalfEdge own = HalfEdge::at(faces_.data(), half_edge);
  const HalfEdge other = HalfEdge::at(faces_.data(), twin);
  return own.from != other.to || own.to != other.from || twins_[twin] != half_edge ||
         material != faces_[twin / 3].material || scene_.normals.empty() ||
         scene_.normals[own.from] == Vec3{} || scene_.materials[material].normal_texture.index >= 0;
}

EdgeTable DeviceEdges::for_silhouettes(const RayCamera& camera) {
  const bool parallel = camera.intrinsics.lens.model == LensModel::kOrthographic;
  const Vec3* const positions = scene_.positions.data();
  std::vector<float> weights(twins_.size());
  parallel_for(weights.size(), 4096, [&](std::size_t i) {
    const HalfEdge edge = HalfEdge::at(faces_.data(), i);
    const Vec3 from = positions[edge.from], to = positions[edge.to];
    if (!is_finite(wing_normal(from, to, positions[edge.opposite]))) return;
    const Vec3 way = parallel ? camera.rotation.z : (from + to) / 2 - camera.position;
    const EdgeOutline outline(faces_.data(), positions, twins_.data(), i, unit(way));
    // Light is cut off at each face's own horizon, so even smooth shading has faint steps.
    const float contrast = outline.is_silhouette ? 1 : (shading_jumps_at(i) ? 0.25F : 0.02F);
    const float distance = parallel ? 1 : greater(length(way), length(to - from) / 2);
    if (outline.length > 0) weights[i] = contrast * outline.length / distance;
  });
  return table_of(weights);
}

EdgeTable DeviceEdges::for_shadows() {
  const Vec3* const positions = scene_.positions.data();
  std::vector<float> weights(twins_.size());
  parallel_for(weights.size(), 4096, [&](std::size_t i) {
    const HalfEdge edge = HalfEdge::at(faces_.data(), i);
    const Vec3 from = positions[edge.from], to = positions[edge.to];
    const Vec3 normal = wing_normal(from, to, positions[edge.opposite]);
    // The more an edge bends, the more directions see it as a silhouette.
    const HalfEdge twin = HalfEdge::at(faces_.data(), twins_[i]);
    const float bend = length(normal + wing_normal(from, to, positions[twin.opposite])) / 2;
    if (bend > 0) weights[i] = length(to - from) * std::sqrt(bend);
  });
  return table_of(weights);
}

EdgeTable DeviceEdges::table_of(std::span<const float> weights) {
  const AliasTable table(weights);
  if (!(table.total > 0)) return {};
  table_.assign(table.entries);
  chances_.assign(table.chances);
  return {static_cast<std::uint32_t>(weights.size()), table_.data(), chances_.data(),
          device_twins_.data()};
}

}  // namespace hashlight::tracing
