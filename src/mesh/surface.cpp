#include "mesh/surface.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <utility>

#include "device/parallel.h"
#include "mesh/topology.h"

namespace hashlight {
namespace {

static_assert(sizeof(Face) == 3 * sizeof(unsigned) && sizeof(Vec3) == 3 * sizeof(float));

constexpr std::size_t kFacesPerTask = 1 << 15;

unsigned* indices_of(std::vector<Face>& faces) { return reinterpret_cast<unsigned*>(faces.data()); }

/// Keeps the order of the others.
void drop_unused_vertices(Surface& surface) {
  auto places = large_vector<std::uint32_t>(surface.positions.size());
  parallel_for(surface.faces.size(), kFacesPerTask, [&](std::size_t i) {
    for (const std::uint32_t vertex : surface.faces[i]) {
      std::atomic_ref(places[vertex]).store(1, std::memory_order_relaxed);
    }
  });
  std::uint32_t used = 0;
  for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
    surface.positions[used] = surface.positions[vertex];
    used += std::exchange(places[vertex], used);
  }
  surface.positions.resize(used);
  parallel_for(surface.faces.size(), kFacesPerTask, [&](std::size_t i) {
    for (std::uint32_t& vertex : surface.faces[i]) vertex = places[vertex];
  });
}

/// Consecutive faces that have the same key.
struct FaceRun {
  std::uint32_t key = 0;
  std::span<const Face> faces;
};

/// Faces that are neighbours in the list mostly are in space, so there are far fewer runs.
template <typename KeyOf>
std::vector<FaceRun> face_runs(std::span<const Face> faces, const KeyOf& key_of) {
  return parallel_collect<FaceRun>(faces.size(), kFacesPerTask, [&](std::size_t i, auto& runs) {
    const std::uint32_t key = key_of(faces[i]);
    if (runs.empty() || runs.back().key != key) runs.push_back({key, faces.subspan(i, 0)});
    runs.back().faces = {runs.back().faces.data(), runs.back().faces.size() + 1};
  });
}

/// The faces of one key.
struct FaceGroup {
  std::vector<std::span<const Face>> runs;
  std::size_t size = 0;
};

std::map<std::uint32_t, FaceGroup> grouped(std::span<const FaceRun> runs) {
  std::map<std::uint32_t, FaceGroup> groups;
  for (const auto& [key, faces] : runs) {
    FaceGroup& group = groups[key];
    group.runs.push_back(faces);
    group.size += faces.size();
  }
  return groups;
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
  const auto cube_of = [&](const Face& face) {
    const Vec3i at = (surface.positions[face[0]] / side).as<int>();
    return static_cast<std::uint32_t>(at.x << 20 | at.y << 10 | at.z);
  };
  std::vector<FaceGroup> patches;
  for (auto& [cube, patch] : grouped(face_runs(surface.faces, cube_of))) {
    patches.push_back(std::move(patch));
  }
  // The largest first, so that the threads end together.
  std::ranges::stable_sort(patches, std::greater(), &FaceGroup::size);
  surface.faces = parallel_collect<Face>(patches.size(), 1, [&](std::size_t i, auto& left) {
    std::vector<Face> faces;
    faces.reserve(patches[i].size);
    for (const auto run : patches[i].runs) faces.insert(faces.end(), run.begin(), run.end());
    left = simplified_patch(surface.positions, std::move(faces), share);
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

/// Where each of `part` is in `whole`, which has them in the same order.
std::vector<std::uint32_t> places_among(std::span<const Vec3> part, std::span<const Vec3> whole) {
  std::vector<std::uint32_t> places;
  for (std::uint32_t i = 0; places.size() < part.size(); ++i) {
    if (whole[i] == part[places.size()]) places.push_back(i);
  }
  return places;
}

}  // namespace

void keep_faces(Surface& surface, const std::function<bool(const Face&)>& is_kept) {
  std::erase_if(surface.faces, std::not_fn(is_kept));
  drop_unused_vertices(surface);
}

DisjointSets connected_pieces(const Surface& surface) {
  DisjointSets pieces(surface.positions.size());
  parallel_for(surface.faces.size(), kFacesPerTask, [&](std::size_t i) {
    const auto [a, b, c] = surface.faces[i];
    pieces.join(a, b);
    pieces.join(a, c);
  });
  return pieces;
}

void drop_fragments(Surface& surface, float min_share) {
  DisjointSets pieces = connected_pieces(surface);
  const std::vector<FaceRun> runs =
      face_runs(surface.faces, [&](const Face& face) { return pieces.root(face[0]); });
  const std::map<std::uint32_t, FaceGroup> groups = grouped(runs);
  std::size_t largest = 0;
  for (const auto& [root, piece] : groups) largest = greater(largest, piece.size);
  const float enough = lesser(min_share * surface.faces.size(), static_cast<float>(largest));
  Face* end = surface.faces.data();
  for (const auto& [root, faces] : runs) {
    if (static_cast<float>(groups.at(root).size) < enough) continue;
    std::memmove(end, faces.data(), faces.size_bytes());
    end += faces.size();
  }
  surface.faces.resize(end - surface.faces.data());
  drop_unused_vertices(surface);
}

std::vector<std::uint32_t> simplify(Surface& surface, std::size_t max_faces, const Stage& stage) {
  constexpr double kLeastShare = 0.2;  // With less, a patch's fixed border takes the whole budget.
  constexpr int kMaxRounds = 4;
  // Patches all lose the same share, so the last pass needs room to favour the detailed ones.
  const std::size_t roomy = greater<std::size_t>(3 * max_faces / 2, 100'000);
  const std::vector<Vec3> before = surface.positions;
  float side = 96;
  for (int round = 0; round < kMaxRounds && surface.faces.size() > roomy * 5 / 4; ++round) {
    simplify_by_cubes(surface, greater(kLeastShare, 1.0 * roomy / surface.faces.size()), side);
    side *= 1.7F;  // No whole factor, so that the borders move.
    stage.reach(round + 1, kMaxRounds + 1);
  }
  // Collapses can pinch thin parts, and parting those again takes a few faces.
  for (std::size_t target = max_faces;;) {
    if (surface.faces.size() > target) collapse_edges(surface, target, 0);
    if (surface.faces.size() > target) cluster_vertices(surface, target);
    drop_unused_vertices(surface);
    Surface manifold = surface;
    std::vector<std::uint32_t> sources = make_manifold(manifold);
    if (manifold.faces.size() <= max_faces) {
      const std::vector<std::uint32_t> places = places_among(surface.positions, before);
      for (std::uint32_t& source : sources) source = places[source];
      surface = std::move(manifold);
      return sources;
    }
    target -= lesser(target, 2 * (manifold.faces.size() - max_faces));
  }
}

double surface_area(const Surface& surface) {
  return parallel_sum(surface.faces.size(), kFacesPerTask, [&](std::size_t i) {
    return length(surface.area_vector(surface.faces[i])) / 2;
  });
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
