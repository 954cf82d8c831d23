#include "mesh/atlas/patches.h"

#include <algorithm>
#include <optional>
#include <queue>

#include "mesh/disjoint_sets.h"

namespace hashlight {
namespace {

class PatchJoiner {
 public:
  PatchJoiner(const Surface& surface, std::span<const Corner> twins, float max_area)
      : surface_(surface),
        twins_(twins),
        max_area_(max_area),
        sets_(surface.faces.size()),
        after_(twins.size()),
        before_(twins.size()) {
    tree_.leaves = surface.faces.size();
    for (std::uint32_t face = 0; face < tree_.leaves; ++face) {
      const Vec3 area = surface.area_vector(surface.faces[face]) / 2;
      Patch& patch = patches_.emplace_back(Patch{face, 3 * face, area, length(area)});
      for (Corner edge = 3 * face; edge < 3 * face + 3; ++edge) {
        link(edge, next_corner(edge));
        patch.perimeter += length_of(edge);
      }
      smallest_.emplace(patch.area, face, face);
    }
  }

  PatchTree run() {
    while (!smallest_.empty()) {
      const auto [area, set, node] = smallest_.top();
      smallest_.pop();
      if (sets_.root(set) != set || patches_[set].node != node) continue;
      if (const std::optional<Contact> contact = best_contact(set)) join(set, *contact);
    }
    for (std::uint32_t set = 0; set < tree_.leaves; ++set) {
      if (sets_.root(set) == set) tree_.roots.push_back(patches_[set].node);
    }
    return std::move(tree_);
  }

 private:
  struct Patch {
    std::uint32_t node = 0;
    Corner rim = 0;  ///< One half-edge of its outline.
    Vec3 area_vector;
    float area = 0, perimeter = 0;
  };

  /// The edges that a patch shares with one neighbour.
  struct Contact {
    std::uint32_t set = 0;
    float length = 0;
    int arcs = 0;
    Corner first = 0, last = 0;  ///< Of an arc.
  };

  float length_of(Corner edge) const {
    return length(surface_.positions[vertex_at(surface_.faces, edge)] -
                  surface_.positions[vertex_at(surface_.faces, next_corner(edge))]);
  }

  void link(Corner edge, Corner follower) {
    after_[edge] = follower;
    before_[follower] = edge;
  }

  /// Whether the outline on the other side also goes on from `edge` to the next.
  bool arc_goes_on(Corner edge) const {
    const Corner follower = twins_[after_[edge]];
    return follower != kNoCorner && after_[follower] == twins_[edge];
  }

  void find_contacts(std::uint32_t set) {
    contacts_.clear();
    Corner edge = patches_[set].rim;
    do {
      if (twins_[edge] == kNoCorner) continue;
      const std::uint32_t other = sets_.root(twins_[edge] / 3);
      const auto known = std::ranges::find(contacts_, other, &Contact::set);
      Contact& contact = known != contacts_.end() ? *known : contacts_.emplace_back(Contact{other});
      contact.length += length_of(edge);
      if (!arc_goes_on(twins_[edge])) contact.first = edge;
      if (!arc_goes_on(edge)) contact.last = edge, ++contact.arcs;
    } while ((edge = after_[edge]) != patches_[set].rim);
  }

  /// A long contact keeps the outline short, and like directions keep the patch flat.
  std::optional<Contact> best_contact(std::uint32_t set) {
    find_contacts(set);
    const Patch& patch = patches_[set];
    std::optional<Contact> best;
    float most = -1;
    for (const Contact& contact : contacts_) {
      const Patch& other = patches_[contact.set];
      // Two discs make a disc if they meet in just one arc.
      if (contact.arcs != 1 ||
          (patch.area + other.area > max_area_ && patch.area > max_area_ / 8)) {
        continue;
      }
      const float agreement =
          dot(patch.area_vector, other.area_vector) / greater(patch.area * other.area, 1e-20F);
      const float merit = contact.length * (1.5F + agreement) /
                          std::sqrt(patch.perimeter + other.perimeter + 1e-20F);
      if (merit <= most) continue;
      most = merit;
      best = contact;
    }
    return best;
  }

  void join(std::uint32_t set, const Contact& contact) {
    const Patch a = patches_[set], b = patches_[contact.set];
    const Corner a_in = before_[contact.first], a_out = after_[contact.last];
    const Corner b_in = before_[twins_[contact.last]], b_out = after_[twins_[contact.first]];
    const bool swallows_a = a_out == contact.first, swallows_b = b_in == twins_[contact.first];
    if (swallows_a || swallows_b) {
      swallows_a ? link(b_in, b_out) : link(a_in, a_out);
    } else {
      link(a_in, b_out);
      link(b_in, a_out);
    }
    sets_.join(set, contact.set);
    const std::uint32_t both = sets_.root(set);
    const std::uint32_t node = tree_.leaves + tree_.joins.size();
    tree_.joins.push_back({a.node, b.node});
    patches_[both] = {node, swallows_a ? b_in : a_in, a.area_vector + b.area_vector,
                      a.area + b.area,
                      greater(a.perimeter + b.perimeter - 2 * contact.length, 0.0F)};
    smallest_.emplace(a.area + b.area, both, node);
  }

  using Entry = std::tuple<float, std::uint32_t, std::uint32_t>;  ///< Area, set and node.

  const Surface& surface_;
  std::span<const Corner> twins_;
  float max_area_;
  DisjointSets sets_;
  std::vector<Patch> patches_;          ///< By the root of their set.
  std::vector<Corner> after_, before_;  ///< Along the outlines.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> smallest_;
  std::vector<Contact> contacts_;
  PatchTree tree_;
};

}  // namespace

std::vector<std::uint32_t> PatchTree::faces_of(std::uint32_t node) const {
  std::vector<std::uint32_t> faces;
  for (std::vector open{node}; !open.empty();) {
    const std::uint32_t next = open.back();
    open.pop_back();
    if (next < leaves) {
      faces.push_back(next);
    } else {
      std::ranges::copy(halves(next), std::back_inserter(open));
    }
  }
  std::ranges::sort(faces);
  return faces;
}

PatchTree join_patches(const Surface& surface, std::span<const Corner> twins, float max_area) {
  return PatchJoiner(surface, twins, max_area).run();
}

}  // namespace hashlight
