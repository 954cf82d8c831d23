#include "geometry/surface.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "geometry/disjoint_sets.h"
#include "geometry/parallel.h"

namespace hashlight {
namespace {

static_assert(sizeof(Face) == 3 * sizeof(unsigned) && sizeof(Vec3) == 3 * sizeof(float));

unsigned* indices_of(std::vector<Face>& faces) { return reinterpret_cast<unsigned*>(faces.data()); }

void drop_unused_vertices(Surface& surface) {
  std::vector<Vec3> used(surface.positions.size());
  used.resize(meshopt_optimizeVertexFetch(used.data(), indices_of(surface.faces),
                                          3 * surface.faces.size(), surface.positions.data(),
                                          used.size(), sizeof(Vec3)));
  surface.positions = std::move(used);
}

void collapse_edges(Surface& surface, std::size_t max_faces, unsigned options) {
  constexpr float kAnyError = 1;
  unsigned* const indices = indices_of(surface.faces);
  const std::size_t left = meshopt_simplify(
      indices, indices, 3 * surface.faces.size(), &surface.positions[0].x, surface.positions.size(),
      sizeof(Vec3), 3 * max_faces, kAnyError, options, nullptr);
  surface.faces.resize(left / 3);
}

/// Simplifies some of a surface's faces to a `share` of them, and leaves their border as it is.
std::vector<Face> simplified_patch(std::span<const Vec3> positions, std::vector<Face> faces,
                                   double share) {
  // Numbering the distinct indices gives the patch vertices of its own.
  const std::size_t count = 3 * faces.size();
  const unsigned* const global = indices_of(faces);
  Surface patch{{}, std::vector<Face>(faces.size())};
  unsigned* const local = indices_of(patch.faces);
  std::vector<unsigned> to_global(
      meshopt_generateVertexRemap(local, nullptr, count, global, count, sizeof(unsigned)));
  for (std::size_t i = 0; i < count; ++i) to_global[local[i]] = global[i];
  for (const unsigned vertex : to_global) patch.positions.push_back(positions[vertex]);

  collapse_edges(patch, static_cast<std::size_t>(share * faces.size()), meshopt_SimplifyLockBorder);
  std::vector<Face> left;
  for (const auto& [a, b, c] : patch.faces) {
    left.push_back({to_global[a], to_global[b], to_global[c]});
  }
  return left;
}

/// The library works on one thread, so each thread takes the faces in a cube of side `side`.
void simplify_by_cubes(Surface& surface, double share, float side) {
  Vec3 extent;
  for (const Vec3 p : surface.positions) {
    extent = {greater(extent.x, p.x), greater(extent.y, p.y), greater(extent.z, p.z)};
  }
  const Vec3i cubes = (extent / side).as<int>() + 1;
  std::vector<std::vector<Face>> patches(Kernel{cubes}.volume());
  for (const Face& face : surface.faces) {
    const Vec3i at = (surface.positions[face[0]] / side).as<int>();
    patches[(at.x * cubes.y + at.y) * cubes.z + at.z].push_back(face);
  }
  surface.faces = std::vector<Face>();
  surface.faces = parallel_collect<Face>(patches.size(), 1, [&](std::size_t i, auto& left) {
    if (patches[i].empty()) return;
    left = simplified_patch(surface.positions, std::move(patches[i]), share);
  });
  drop_unused_vertices(surface);
}

/// Merges nearby vertices whatever that does to the topology, which lets it meet any budget.
void cluster_vertices(Surface& surface, std::size_t max_faces) {
  unsigned* const indices = indices_of(surface.faces);
  const std::size_t left =
      meshopt_simplifySloppy(indices, indices, 3 * surface.faces.size(), &surface.positions[0].x,
                             surface.positions.size(), sizeof(Vec3), 3 * max_faces, 1, nullptr);
  surface.faces.resize(left / 3);
}

}  // namespace

void drop_fragments(Surface& surface, float min_share) {
  DisjointSets pieces(surface.positions.size());
  for (const auto& [a, b, c] : surface.faces) {
    pieces.join(a, b);
    pieces.join(a, c);
  }
  std::vector<std::uint32_t> sizes(surface.positions.size());
  std::uint32_t largest = 0;
  for (const Face& face : surface.faces) largest = greater(largest, ++sizes[pieces.root(face[0])]);
  const float enough = lesser(min_share * surface.faces.size(), static_cast<float>(largest));
  std::erase_if(surface.faces, [&](const Face& face) {
    return static_cast<float>(sizes[pieces.root(face[0])]) < enough;
  });
  drop_unused_vertices(surface);
}

void simplify(Surface& surface, std::size_t max_faces, const Stage& stage) {
  constexpr double kLeastShare = 0.2;  // With less, a patch's fixed border takes the whole budget.
  constexpr int kMaxRounds = 4;
  // Patches all lose the same share, so the last pass needs room to favour the detailed ones.
  const std::size_t roomy = greater<std::size_t>(3 * max_faces / 2, 100'000);
  float side = 96;
  for (int round = 0; round < kMaxRounds && surface.faces.size() > roomy * 5 / 4; ++round) {
    simplify_by_cubes(surface, greater(kLeastShare, 1.0 * roomy / surface.faces.size()), side);
    side *= 1.7F;  // No whole factor, so that the borders move.
    stage.reach(round + 1, kMaxRounds + 1);
  }
  if (surface.faces.size() > max_faces) collapse_edges(surface, max_faces, 0);
  if (surface.faces.size() > max_faces) cluster_vertices(surface, max_faces);
  drop_unused_vertices(surface);
}

std::vector<Vec3> vertex_normals(const Surface& surface) {
  std::vector<Vec3> normals(surface.positions.size());
  for (const Face& face : surface.faces) {
    const Vec3 area = surface.area_vector(face);
    for (const std::uint32_t vertex : face) normals[vertex] += area;
  }
  for (Vec3& normal : normals) normal = length(normal) > 1e-12F ? normalize(normal) : Vec3{0, 0, 1};
  return normals;
}

}  // namespace hashlight
