// Splits by the surface area heuristic (SAH) over bins, as in Wald, "On Fast Construction of
// SAH-based Bounding Volume Hierarchies", 2007. A node splits its largest part until it has four.
#include "path_tracer/bvh_builder.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "device/parallel.h"
#include "path_tracer/model/refit.h"

namespace hashlight::tracing {
namespace {

constexpr int kBins = 16;
constexpr std::size_t kLeafFaces = 3;
/// Deeper nodes split into equal parts, which bounds the depth whatever the faces are.
constexpr std::size_t kSahLevels = kMaxBvhDepth - 15;

struct BoxedFace {
  GrowingBox box;
  int face = 0;

  float center(int axis) const {
    const Vec3 twice = box.low + box.high;
    return axis == 0 ? twice.x : (axis == 1 ? twice.y : twice.z);
  }
};
using Part = std::span<BoxedFace>;

struct Bin {
  GrowingBox box;
  std::size_t count = 0;

  void add(const Bin& other) {
    box.add(other.box);
    count += other.count;
  }
  double half_area() const {
    const Vec3d size = (box.high - box.low).as<double>();
    return size.x * size.y + size.y * size.z + size.z * size.x;
  }
  double cost() const { return half_area() * static_cast<double>(count); }
};

/// Equal bins over the faces' centres along one axis.
struct Binning {
  int axis = 0;
  float low = kFar, high = -kFar;

  Binning(Part part, int along) : axis(along) {
    for (const BoxedFace& face : part) {
      low = lesser(low, face.center(axis));
      high = greater(high, face.center(axis));
    }
  }
  int of(const BoxedFace& face) const {
    return lesser(static_cast<int>((face.center(axis) - low) / (high - low) * kBins), kBins - 1);
  }
};

/// Reorders the faces, and returns how many go to the first side; 0 if no plane parts them.
std::size_t split_by_area(Part part) {
  double least_cost = 1e300;
  std::optional<Binning> best;
  int best_bin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const Binning binning(part, axis);
    if (!(binning.high > binning.low)) continue;
    std::array<Bin, kBins> bins{};
    for (const BoxedFace& face : part) bins[binning.of(face)].add({face.box, 1});
    std::array<Bin, kBins> from = bins;
    for (int i = kBins - 2; i >= 0; --i) from[i].add(from[i + 1]);
    Bin before;
    for (int i = 1; i < kBins; ++i) {
      before.add(bins[i - 1]);
      if (const double cost = before.cost() + from[i].cost(); cost < least_cost) {
        least_cost = cost;
        best = binning;
        best_bin = i;
      }
    }
  }
  if (!best) return 0;
  const auto goes_first = [&](const BoxedFace& face) { return best->of(face) < best_bin; };
  return std::partition(part.begin(), part.end(), goes_first) - part.begin();
}

/// A node's four parts, of which some may be empty.
std::array<Part, 4> split_in_four(Part whole, bool by_area) {
  const auto urgency = [&](Part part) {
    if (part.size() < 2) return -1.0;
    if (!by_area) return static_cast<double>(part.size());
    Bin all;
    for (const BoxedFace& face : part) all.add({face.box, 1});
    return all.half_area();
  };
  std::array<Part, 4> parts{whole};
  std::array<double, 4> urgencies{whole.size() < 2 ? -1.0 : 1.0, -1, -1, -1};
  for (int count = 1; count < 4; ++count) {
    const auto chosen = std::ranges::max_element(urgencies) - urgencies.begin();
    if (urgencies[chosen] < 0) break;
    const Part part = parts[chosen];
    std::size_t first = by_area ? split_by_area(part) : 0;
    if (first == 0) first = part.size() / 2;
    urgencies[chosen] = urgency(parts[chosen] = part.first(first));
    urgencies[count] = urgency(parts[count] = part.subspan(first));
  }
  return parts;
}

}  // namespace

BvhShape build_bvh(const MeshScene& scene) {
  std::vector<BoxedFace> faces(scene.faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    faces[i].face = static_cast<int>(i);
    for (const std::uint32_t vertex : scene.faces[i]) faces[i].box.add(scene.positions[vertex]);
  }

  BvhShape shape;
  for (std::vector<Part> level{faces}; !level.empty();) {
    const bool by_area = shape.levels.size() < kSahLevels;
    std::vector<std::array<Part, 4>> splits(level.size());
    parallel_for(level.size(), level.size() / 256 + 1,
                 [&](std::size_t i) { splits[i] = split_in_four(level[i], by_area); });
    shape.levels.push_back(shape.nodes.size());
    const std::size_t next_level = shape.nodes.size() + level.size();
    level.clear();
    for (const std::array<Part, 4>& parts : splits) {
      BvhNode& node = shape.nodes.emplace_back();
      for (int i = 0; i < 4; ++i) {
        if (parts[i].size() > kLeafFaces) {
          node.children.at[i] = static_cast<int>(next_level + level.size());
          level.push_back(parts[i]);
        } else {
          const auto first = parts[i].empty() ? 0 : parts[i].data() - faces.data();
          node.children.at[i] =
              Leaf{static_cast<int>(first), static_cast<int>(parts[i].size())}.as_child();
        }
      }
    }
  }
  shape.levels.push_back(shape.nodes.size());
  for (const BoxedFace& face : faces) shape.order.push_back(face.face);
  return shape;
}

}  // namespace hashlight::tracing
