#include "mesh/topology.h"

#include <algorithm>
#include <numeric>

#include "mesh/disjoint_sets.h"

namespace hashlight {
namespace {

/// Parted vertices move this share of the way into their faces, since STL welds by position.
constexpr float kParting = 0.02F;

Vec3 middle_of(const Surface& surface, std::uint32_t face) {
  const auto [a, b, c] = surface.faces[face];
  return (surface.positions[a] + surface.positions[b] + surface.positions[c]) / 3;
}

void drop_back_to_back_faces(Surface& surface) {
  const VertexCorners corners(surface);
  std::vector<bool> dropped(surface.faces.size());
  std::vector<Face> kept;
  for (std::size_t face = 0; face < surface.faces.size(); ++face) {
    const auto [a, b, c] = surface.faces[face];
    for (const Corner other : corners.at(a)) {
      if (dropped[face] || dropped[other / 3]) continue;
      if (vertex_at(surface.faces, next_corner(other)) != c) continue;
      if (vertex_at(surface.faces, previous_corner(other)) != b) continue;
      dropped[face] = dropped[other / 3] = true;
    }
    if (!dropped[face]) kept.push_back({a, b, c});
  }
  surface.faces = std::move(kept);
}

/// Gives each fan of faces around a vertex its own copy of it, and returns their sources.
std::vector<std::uint32_t> part_fans(Surface& surface, std::span<const Corner> twins) {
  DisjointSets fans(twins.size());
  for (Corner corner = 0; corner < twins.size(); ++corner) {
    if (twins[corner] != kNoCorner) fans.join(corner, next_corner(twins[corner]));
  }
  Surface parted{{}, surface.faces};
  std::vector<std::uint32_t> sources;
  std::vector<bool> is_used(surface.positions.size());
  for (Corner corner = 0; corner < twins.size(); ++corner) {
    std::uint32_t& vertex = parted.faces[corner / 3][corner % 3];
    if (const Corner first = fans.root(corner); first != corner) {
      vertex = vertex_at(parted.faces, first);
      continue;
    }
    const Vec3 place = surface.positions[vertex];
    const float parting = is_used[vertex] ? kParting : 0;
    parted.positions.push_back(place + (middle_of(surface, corner / 3) - place) * parting);
    is_used[vertex] = true;
    sources.push_back(vertex);
    vertex = sources.size() - 1;
  }
  surface = std::move(parted);
  return sources;
}

/// Where two edges join the same two vertices, one of them gets a vertex in its middle.
void split_double_edges(Surface& surface, std::vector<Corner> twins,
                        std::vector<std::uint32_t>& sources) {
  const VertexCorners corners(surface);
  const std::vector<Face> before = surface.faces;
  const auto end_of = [&](Corner edge) { return vertex_at(before, next_corner(edge)); };
  // The face keeps the half of it that holds `edge`'s start; the edge after it moves to a new face.
  std::vector<Corner> moved_to(twins.size());
  std::iota(moved_to.begin(), moved_to.end(), 0);
  const auto split = [&](Corner edge, std::uint32_t middle) {
    const Corner now = moved_to[edge];
    const Corner after = next_corner(now);
    const Face half{middle, vertex_at(surface.faces, after),
                    vertex_at(surface.faces, next_corner(after))};
    if (Corner& follower = moved_to[next_corner(edge)]; follower == after) {
      follower = 3 * surface.faces.size() + 1;
    }
    surface.faces[after / 3][after % 3] = middle;
    surface.faces.push_back(half);
  };
  for (Corner edge = 0; edge < twins.size(); ++edge) {
    const std::uint32_t from = vertex_at(before, edge), to = end_of(edge);
    if (twins[edge] != kNoCorner && from > to) continue;
    const auto is_rival = [&](Corner other) {
      return other != edge && end_of(other) == to && (other < edge || twins[other] == kNoCorner);
    };
    if (twins[edge] == kNoCorner || std::ranges::none_of(corners.at(from), is_rival)) continue;
    const Vec3 place = (surface.positions[from] + surface.positions[to]) / 2;
    surface.positions.push_back(place + (middle_of(surface, edge / 3) - place) * kParting);
    sources.push_back(sources[from]);
    for (const Corner side : {edge, twins[edge]}) split(side, sources.size() - 1);
  }
}

}  // namespace

VertexCorners::VertexCorners(const Surface& surface)
    : starts_(surface.positions.size() + 1), corners_(3 * surface.faces.size()) {
  for (const Face& face : surface.faces) {
    for (const std::uint32_t vertex : face) ++starts_[vertex];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (Corner corner = 0; corner < corners_.size(); ++corner) {
    corners_[--starts_[vertex_at(surface.faces, corner)]] = corner;
  }
}

VertexRings::VertexRings(const Surface& surface) : ends_(surface) {
  for (Corner& corner : ends_.corners_) corner = vertex_at(surface.faces, next_corner(corner));
}

std::vector<Corner> twin_edges(const Surface& surface) {
  const VertexCorners corners(surface);
  std::vector<Corner> twins(3 * surface.faces.size(), kNoCorner);
  for (Corner edge = 0; edge < twins.size(); ++edge) {
    const std::uint32_t from = vertex_at(surface.faces, edge);
    for (const Corner back : corners.at(vertex_at(surface.faces, next_corner(edge)))) {
      if (twins[edge] != kNoCorner) break;
      if (twins[back] != kNoCorner || vertex_at(surface.faces, next_corner(back)) != from) continue;
      twins[edge] = back;
      twins[back] = edge;
    }
  }
  return twins;
}

bool is_closed(const Surface& surface) {
  return std::ranges::count(twin_edges(surface), kNoCorner) == 0;
}

std::vector<std::uint32_t> make_manifold(Surface& surface) {
  drop_back_to_back_faces(surface);
  std::vector<Corner> twins = twin_edges(surface);
  std::vector<std::uint32_t> sources = part_fans(surface, twins);
  split_double_edges(surface, std::move(twins), sources);
  return sources;
}

}  // namespace hashlight
