#include "mesh/denoise.h"

#include "device/parallel.h"
#include "mesh/topology.h"

namespace hashlight {
namespace {

/// Replaces each value by `update(vertex)`, which reads the old ones.
template <typename Update>
void relax_values(std::vector<Vec3>& values, int rounds, const Update& update) {
  auto next = large_vector<Vec3>(values.size());
  for (int round = 0; round < rounds; ++round) {
    parallel_for(values.size(), 1 << 12, [&](std::size_t i) { next[i] = update(i); });
    values.swap(next);
  }
}

}  // namespace

void denoise(Surface& surface, int rounds) {
  // Neighbours whose normals differ by more than this lie across an edge.
  constexpr float kCrease = 0.5F;
  if (rounds == 0) return;
  const VertexRings rings(surface);
  std::vector<Vec3> normals = vertex_normals(surface);
  const auto likeness = [&](std::size_t a, std::size_t b) {
    const Vec3 difference = normals[a] - normals[b];
    return square(greater(1 - dot(difference, difference) / square(kCrease), 0.0F));
  };
  relax_values(normals, rounds, [&](std::size_t vertex) {
    Vec3 sum = normals[vertex];
    for (const std::uint32_t other : rings.around(vertex))
      sum += normals[other] * likeness(vertex, other);
    return normalize(sum);
  });
  std::vector<Vec3>& positions = surface.positions;
  relax_values(positions, rounds, [&](std::size_t vertex) {
    Vec3 pull;
    for (const std::uint32_t other : rings.around(vertex)) {
      // A chord of a sphere lies across the mean of its ends' normals, so nothing shrinks.
      const Vec3 across = (normals[vertex] + normals[other]) / 2;
      pull += across * dot(across, positions[other] - positions[vertex]);
    }
    return positions[vertex] + pull / static_cast<float>(rings.around(vertex).size() + 1);
  });
}

}  // namespace hashlight
