#include "mesh/atlas/chart.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "math/graph_laplacian.h"
#include "mesh/disjoint_sets.h"

namespace hashlight {
namespace {

using Point = std::complex<double>;

/// The most that a chart of so many texels may have of the mean of (σ² + σ⁻²)/2, over its area and
/// both of its stretches σ. Halving a small one would cost more in seams than it saves.
double allowed_distortion(double texels) {
  constexpr double kUsual = 1.1, kExtra = 0.45, kSmall = 2500;
  return kUsual + kExtra * kSmall / (kSmall + texels);
}

double inner(Point a, Point b) { return a.real() * b.real() + a.imag() * b.imag(); }
double outer(Point a, Point b) { return a.real() * b.imag() - a.imag() * b.real(); }

/// The disc's own vertices, faces and outline. What is no disc gets no outline.
Chart cut_out(const Surface& surface, std::span<const Corner> twins,
              std::span<const std::uint32_t> faces) {
  const std::size_t count = 3 * faces.size();
  DisjointSets fans(count);
  std::vector<Corner> rim;
  for (Corner corner = 0; corner < count; ++corner) {
    const Corner twin = twins[3 * faces[corner / 3] + corner % 3];
    const auto other = std::ranges::lower_bound(faces, twin / 3);
    if (other == faces.end() || *other != twin / 3) {
      rim.push_back(corner);
    } else {
      fans.join(corner, next_corner(3 * (other - faces.begin()) + twin % 3));
    }
  }
  Chart chart{.faces = std::vector<Face>(faces.size())};
  for (Corner corner = 0; corner < count; ++corner) {
    const Corner first = fans.root(corner);
    chart.faces[corner / 3][corner % 3] =
        first == corner ? chart.sources.size() : vertex_at(chart.faces, first);
    if (first == corner) chart.sources.push_back(surface.faces[faces[corner / 3]][corner % 3]);
  }
  // Euler's formula.
  if (rim.empty() || 2 * chart.sources.size() != faces.size() + rim.size() + 2) return chart;
  std::vector<std::uint32_t> followers(chart.sources.size());
  for (const Corner edge : rim) {
    followers[vertex_at(chart.faces, edge)] = vertex_at(chart.faces, next_corner(edge));
  }
  chart.outline.push_back(vertex_at(chart.faces, rim[0]));
  while (chart.outline.size() < rim.size())
    chart.outline.push_back(followers[chart.outline.back()]);
  return chart;
}

/// A face in a plane of its own.
struct RestShape {
  double area = 0;
  std::array<Point, 3> slopes;  ///< The gradients of the barycentric weights.

  /// Each side grows by `slack`, so that slivers have an area.
  RestShape(Vec3 a, Vec3 b, Vec3 c, double slack) {
    const double ab = length(b - a) + slack, bc = length(c - b) + slack, ca = length(a - c) + slack;
    const double x = (ab * ab + ca * ca - bc * bc) / (2 * ab);
    const Point apex{x, std::sqrt(greater(ca * ca - x * x, slack * slack / 2))};
    area = ab * apex.imag() / 2;
    const Point turn{0, 1 / (2 * area)};
    slopes = {(apex - ab) * turn, -apex * turn, ab * turn};
  }

  /// Half the cotangent of the angle across from the edge that leaves corner `i`.
  double edge_weight(int i) const { return -area * inner(slopes[i], slopes[(i + 1) % 3]); }
};

/// A face's map to the plane, z ↦ `similar`·z + `mirrored`·z̄.
struct FaceMap {
  Point similar, mirrored;

  double determinant() const { return std::norm(similar) - std::norm(mirrored); }
  double squares() const { return 2 * (std::norm(similar) + std::norm(mirrored)); }
  double least_stretch() const {
    return std::sqrt(std::norm(similar)) - std::sqrt(std::norm(mirrored));
  }
};

class Flattener {
 public:
  Flattener(const Surface& surface, const Chart& chart, float texel)
      : chart_(chart),
        places_(chart.sources.size()),
        laplacian_(static_cast<int>(places_.size()), edges_of(chart)),
        weights_(3 * chart.faces.size()) {
    const auto position = [&](std::uint32_t i) { return surface.positions[chart.sources[i]]; };
    for (const auto& [a, b, c] : chart.faces) {
      area_ += shapes_.emplace_back(position(a), position(b), position(c), texel / 10).area;
    }
    std::vector<double> along{0};
    for (std::size_t i = 0; i < chart.outline.size(); ++i) {
      const std::uint32_t next = chart.outline[(i + 1) % chart.outline.size()];
      along.push_back(along.back() + length(position(next) - position(chart.outline[i])) + texel);
    }
    embed_in_circle(along);
  }

  /// Returns whether the distortion fell below `limit`.
  bool relax(double limit) {
    constexpr int kMaxSteps = 40;
    double now = distortion(places_);
    for (int step = 0; step < kMaxSteps && std::isfinite(now); ++step) {
      const double before = std::exchange(now, descend(now));
      const double gain = before - now;
      const bool is_hopeless = step > 3 && now - 15 * gain > limit;
      if (is_hopeless || (now < limit && gain < 0.002)) break;
    }
    return now < limit;
  }

  bool outline_crosses_itself() const {
    const std::vector<std::uint32_t>& outline = chart_.outline;
    for (std::size_t i = 0; i + 2 < outline.size(); ++i) {
      const Point a = places_[outline[i]], b = places_[outline[i + 1]];
      for (std::size_t j = i + 2; j < outline.size(); ++j) {
        const Point c = places_[outline[j]],
                    d = places_[outline[j + 1 < outline.size() ? j + 1 : 0]];
        if (outer(b - a, c - a) * outer(b - a, d - a) < 0 &&
            outer(d - c, a - c) * outer(d - c, b - c) < 0 && d != a) {
          return true;
        }
      }
    }
    return false;
  }

  std::span<const Point> places() const { return places_; }
  double area() const { return area_; }

 private:
  static std::vector<GraphLaplacian::Edge> edges_of(const Chart& chart) {
    std::vector<GraphLaplacian::Edge> edges;
    for (Corner edge = 0; edge < 3 * chart.faces.size(); ++edge) {
      edges.push_back({static_cast<int>(vertex_at(chart.faces, edge)),
                       static_cast<int>(vertex_at(chart.faces, next_corner(edge)))});
    }
    return edges;
  }

  /// `along` holds the length of the outline up to each of its vertices.
  void embed_in_circle(std::span<const double> along) {
    constexpr double kPinned = 1e12, kLeastWeight = 0.05;
    std::vector<double> pins(places_.size());
    for (std::size_t i = 0; i < chart_.outline.size(); ++i) {
      pins[chart_.outline[i]] = kPinned;
      places_[chart_.outline[i]] =
          std::polar(kPinned * std::sqrt(area_ / kPi), 2 * kPi * along[i] / along.back());
    }
    for (Corner edge = 0; edge < weights_.size(); ++edge) {
      weights_[edge] = greater(shapes_[edge / 3].edge_weight(edge % 3), kLeastWeight);
    }
    laplacian_.solve(weights_, pins, places_);
  }

  FaceMap map_of(std::size_t face, std::span<const Point> places) const {
    FaceMap map;
    for (int i = 1; i < 3; ++i) {
      const Point half = (places[chart_.faces[face][i]] - places[chart_.faces[face][0]]) / 2.0;
      map.similar += half * std::conj(shapes_[face].slopes[i]);
      map.mirrored += half * shapes_[face].slopes[i];
    }
    return map;
  }

  /// It is infinite if a face is folded over.
  double distortion(std::span<const Point> places) const {
    double sum = 0;
    for (std::size_t face = 0; face < shapes_.size(); ++face) {
      const FaceMap map = map_of(face, places);
      const double determinant = map.determinant();
      if (!(determinant > 0)) return std::numeric_limits<double>::infinity();
      sum += shapes_[face].area * map.squares() * (1 + 1 / (determinant * determinant));
    }
    return sum / (4 * area_);
  }

  /// Takes one step from the distortion `now`, and returns the new one.
  double descend(double now) {
    std::vector<Point> way(places_.size());
    for (std::size_t face = 0; face < shapes_.size(); ++face) {
      const RestShape& shape = shapes_[face];
      const FaceMap map = map_of(face, places_);
      const double inverse = 1 / map.determinant();
      const double by_squares = 1 + inverse * inverse;
      const double by_determinant = map.squares() * inverse * inverse * inverse;
      // With this stiffness, a face on its own would undo its worst squeeze in one step.
      const double s = clamp(map.least_stretch(), 1e-4, 1.0);
      const double stiffness = (s + 1) * (s * s + 1) / (s * s * s);
      for (int i = 0; i < 3; ++i) {
        way[chart_.faces[face][i]] -=
            shape.area *
            ((by_squares - by_determinant) * map.similar * shape.slopes[i] +
             (by_squares + by_determinant) * map.mirrored * std::conj(shape.slopes[i]));
        weights_[3 * face + i] = stiffness * shape.edge_weight(i);
      }
    }
    std::vector<double> pins(places_.size());
    pins[0] = 1;
    if (!laplacian_.solve(weights_, pins, way)) return now;

    std::vector<Point> tried(places_.size());
    for (const double stride : {1.5, 0.8, 0.4, 0.15, 0.05, 0.01, 0.001}) {
      for (std::size_t i = 0; i < tried.size(); ++i) tried[i] = places_[i] + way[i] * stride;
      if (const double then = distortion(tried); then < now) {
        places_ = std::move(tried);
        return then;
      }
    }
    return now;
  }

  const Chart& chart_;
  std::vector<RestShape> shapes_;
  double area_ = 0;
  std::vector<Point> places_;
  GraphLaplacian laplacian_;
  std::vector<double> weights_;  ///< For each half-edge.
};

}  // namespace

std::optional<Chart> flatten(const Surface& surface, std::span<const Corner> twins,
                             std::span<const std::uint32_t> faces, float texel) {
  Chart chart = cut_out(surface, twins, faces);
  if (chart.outline.empty()) return std::nullopt;
  Flattener flattener(surface, chart, texel);
  const bool is_good = flattener.relax(allowed_distortion(flattener.area() / square(texel))) &&
                       !flattener.outline_crosses_itself();
  if (!is_good && faces.size() > 1) return std::nullopt;
  for (const Point place : flattener.places()) {
    const Point offset = place - flattener.places()[0];
    chart.places.push_back({static_cast<float>(offset.real()), static_cast<float>(-offset.imag())});
  }
  chart.area = static_cast<float>(flattener.area());
  return chart;
}

}  // namespace hashlight
