#include "mesh/atlas.h"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "core/fail.h"
#include "device/parallel.h"
#include "math/rotation.h"
#include "mesh/raster.h"

namespace hashlight {
namespace {

/// Texels on each side of a chart that belong to it, which is what bilinear filtering needs.
constexpr float kGutter = 1;

/// Faces that are flattened by looking at them from one direction.
struct Chart {
  std::vector<std::uint32_t> faces;
  Vec3 u, v;       ///< The directions of the texture's axes.
  Vec2 low, span;  ///< The faces' box along them.
  Vec2 place;      ///< Of `low` on the texture.

  Vec2 flatten(Vec3 point) const { return {dot(u, point) - low.x, dot(v, point) - low.y}; }
};

/// The faces at each vertex.
class VertexFaces {
 public:
  explicit VertexFaces(const Surface& surface)
      : starts_(surface.positions.size() + 1), faces_(3 * surface.faces.size()) {
    for (const Face& face : surface.faces) {
      for (const std::uint32_t vertex : face) ++starts_[vertex];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t face = 0; face < surface.faces.size(); ++face) {
      for (const std::uint32_t vertex : surface.faces[face]) faces_[--starts_[vertex]] = face;
    }
  }

  std::span<const std::uint32_t> at(std::uint32_t vertex) const {
    return std::span(faces_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<std::uint32_t> starts_, faces_;
};

/// Grows each chart from a seed over the faces that look its way. It draws them into a window as it
/// goes, which shows where the chart would cover itself and keeps it compact.
class ChartGrower {
 public:
  ChartGrower(const Surface& surface, float texels_per_unit, int window)
      : surface_(surface),
        adjacent_(surface),
        scale_(texels_per_unit),
        window_(window),
        marks_(std::size_t{1} * window * window),
        tried_by_(surface.faces.size(), kNoChart) {}

  bool is_taken(std::uint32_t face) const { return tried_by_[face] == kTaken; }

  Chart grow(std::uint32_t seed, Vec3 direction) {
    const Mat3 frame = rotation_with_z(direction.as<double>(), {0, 0, 1}).as<float>();
    Chart chart{{seed}, frame.x, frame.y};
    const Vec2 middle = chart.flatten(surface_.positions[surface_.faces[seed][0]]);
    chart.low = {middle.x - window_ / scale_ / 2, middle.y - window_ / scale_ / 2};
    tried_by_[seed] = kTaken;
    if (!draw(chart, seed)) return chart;
    for (std::size_t next = 0; next < chart.faces.size(); ++next) {
      for (const std::uint32_t vertex : surface_.faces[chart.faces[next]]) {
        for (const std::uint32_t face : adjacent_.at(vertex)) try_adding(face, direction, chart);
      }
    }
    return chart;
  }

 private:
  // A chart is known by its seed.
  static constexpr std::uint32_t kNoChart = UINT32_MAX, kTaken = UINT32_MAX - 1;
  static constexpr float kLeastCosine = 0.3F;
  /// How far apart, in texels, two points may be and still share a texel.
  static constexpr float kMaxGap = 2;

  /// What a texel of the window shows.
  struct Mark {
    std::uint32_t chart = kNoChart;
    float height = 0;  ///< Towards the viewer, in texels.
  };

  void try_adding(std::uint32_t face, Vec3 direction, Chart& chart) {
    if (is_taken(face) || tried_by_[face] == chart.faces[0]) return;
    tried_by_[face] = chart.faces[0];
    // A face of about a texel needs no resolution, so its slant does not matter.
    const Vec3 area = surface_.area_vector(surface_.faces[face]) * square(scale_);
    if (dot(area, direction) + 1 < kLeastCosine * length(area) || !draw(chart, face)) return;
    tried_by_[face] = kTaken;
    chart.faces.push_back(face);
  }

  /// Returns whether there was room for the face.
  bool draw(const Chart& chart, std::uint32_t face) {
    const auto corner = [&](int i) { return surface_.positions[surface_.faces[face][i]]; };
    FlatTriangle flat;
    for (int i = 0; i < 3; ++i) {
      const Vec2 p = chart.flatten(corner(i)) * scale_;
      if (lesser(p.x, p.y) < 1.1F || greater(p.x, p.y) > window_ - 1.1F) return false;
      flat.corners[i] = p;
    }
    const Vec3 heights =
        transpose(Mat3{corner(0), corner(1), corner(2)}) * cross(chart.u, chart.v) * scale_;
    covered_.clear();
    const auto cover = [&](int x, int y, Vec3 weights) {
      covered_.emplace_back(y * window_ + x, Mark{chart.faces[0], dot(weights, heights)});
    };
    flat.each_near(window_, window_, 0, [&](int x, int y, Vec2 center) {
      if (const Vec3 weights = flat.weights(center); min_component(weights) > 0)
        cover(x, y, weights);
    });
    // A face that is smaller than a texel may cover no texel's centre.
    const Vec2 middle = chart.flatten((corner(0) + corner(1) + corner(2)) / 3) * scale_;
    cover(static_cast<int>(middle.x), static_cast<int>(middle.y), Vec3{1, 1, 1} / 3);

    const auto clashes = [&](int texel, Mark mark, float gap) {
      return marks_[texel].chart == mark.chart &&
             std::abs(marks_[texel].height - mark.height) > gap;
    };
    for (const auto& [texel, mark] : covered_) {
      if (clashes(texel, mark, kMaxGap)) return false;
    }
    // Filtering reads the texels around, which on a slope are farther away.
    for (int i = 0; i < 9; ++i) {
      const auto& [texel, mark] = covered_.back();
      if (clashes(texel + (i / 3 - 1) * window_ + i % 3 - 1, mark, 3 * kMaxGap)) return false;
    }
    for (const auto& [texel, mark] : covered_) {
      if (marks_[texel].chart != mark.chart) marks_[texel] = mark;
    }
    return true;
  }

  const Surface& surface_;
  VertexFaces adjacent_;
  float scale_;
  int window_;
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> tried_by_;
  std::vector<std::pair<int, Mark>> covered_;
};

/// Turns a chart to have a small box that is wider than high.
void fit_box(Chart& chart, const Surface& surface) {
  constexpr int kAngles = 12;
  const Vec3 u = chart.u;
  const Vec3 v = chart.v;
  float best = 1e30F;
  for (int i = 0; i < kAngles; ++i) {
    const float angle = kPi * i / kAngles;
    const Chart turned{.u = u * std::cos(angle) + v * std::sin(angle),
                       .v = v * std::cos(angle) - u * std::sin(angle)};
    Vec2 low{1e30F, 1e30F};
    Vec2 high{-1e30F, -1e30F};
    for (const std::uint32_t face : chart.faces) {
      for (const std::uint32_t vertex : surface.faces[face]) {
        const Vec2 p = turned.flatten(surface.positions[vertex]);
        low = {lesser(low.x, p.x), lesser(low.y, p.y)};
        high = {greater(high.x, p.x), greater(high.y, p.y)};
      }
    }
    const Vec2 span{high.x - low.x, high.y - low.y};
    const float cost = span.x * span.y * (span.x >= span.y ? 1 : 1.01F);
    if (cost >= best) continue;
    best = cost;
    chart = {std::move(chart.faces), turned.u, turned.v, low, span};
  }
}

std::vector<Chart> cut_into_charts(const Surface& surface, std::span<const Vec3> normals,
                                   int size) {
  std::vector<float> areas;
  for (const Face& face : surface.faces) areas.push_back(length(surface.area_vector(face)) / 2);
  std::vector<std::uint32_t> seeds(areas.size());
  std::iota(seeds.begin(), seeds.end(), 0);
  std::ranges::stable_sort(seeds, std::greater(), [&](std::uint32_t face) { return areas[face]; });

  // Packing settles the scale, which is about that of a half-filled texture.
  const double area = std::accumulate(areas.begin(), areas.end(), 1e-9);
  ChartGrower grower(surface, static_cast<float>(size * std::sqrt(0.5 / area)), size / 8);
  std::vector<Chart> charts;
  for (const std::uint32_t seed : seeds) {
    if (grower.is_taken(seed)) continue;
    const auto [a, b, c] = surface.faces[seed];
    const Vec3 own = surface.area_vector({a, b, c}) / greater(2 * areas[seed], 1e-12F);
    const Vec3 direction = own + (normals[a] + normals[b] + normals[c]) * 0.25F;
    charts.push_back(grower.grow(seed, length(direction) > 0 ? normalize(direction) : normals[a]));
  }
  parallel_for(charts.size(), 16, [&](std::size_t i) { fit_box(charts[i], surface); });
  std::ranges::stable_sort(charts, std::greater(), [](const Chart& c) { return c.span.y; });
  return charts;
}

/// Puts the charts on shelves, the highest first. Returns whether they fit.
bool pack(std::vector<Chart>& charts, float scale, float size) {
  Vec2 next;
  float shelf_end = 0;
  for (Chart& chart : charts) {
    const Vec2 box{std::ceil(chart.span.x * scale + 2 * kGutter),
                   std::ceil(chart.span.y * scale + 2 * kGutter)};
    if (next.x + box.x > size) next = {0, shelf_end};
    chart.place = {next.x + kGutter, next.y + kGutter};
    next.x += box.x;
    shelf_end = greater(shelf_end, next.y + box.y);
    if (next.x > size || shelf_end > size) return false;
  }
  return true;
}

/// Packs the charts as large as they can be, and returns that scale.
float pack_tightly(std::vector<Chart>& charts, int size) {
  float fits = 0;
  float too_large = static_cast<float>(size) / greater(charts[0].span.y, 1e-3F);
  for (int step = 0; step < 20; ++step) {
    const float scale = (fits + too_large) / 2;
    (pack(charts, scale, static_cast<float>(size)) ? fits : too_large) = scale;
  }
  if (fits == 0) {
    fail("a texture of {0}x{0} is too small for this mesh; use a larger one, or fewer faces", size);
  }
  pack(charts, fits, static_cast<float>(size));
  return fits;
}

}  // namespace

Atlas unwrap(const Surface& surface, std::span<const Vec3> normals, int size) {
  std::vector<Chart> charts = cut_into_charts(surface, normals, size);
  Atlas atlas{size, pack_tightly(charts, size)};
  std::vector<std::int64_t> copies(surface.positions.size(), -1);  // Each vertex's latest.
  for (const Chart& chart : charts) {
    const std::int64_t first = std::ssize(atlas.sources);
    const auto copy_of = [&](std::uint32_t vertex) {
      if (copies[vertex] < first) {
        copies[vertex] = std::ssize(atlas.sources);
        atlas.sources.push_back(vertex);
        const Vec2 p = chart.flatten(surface.positions[vertex]) * atlas.texels_per_unit;
        atlas.places.push_back({chart.place.x + p.x, chart.place.y + p.y});
      }
      return static_cast<std::uint32_t>(copies[vertex]);
    };
    for (const std::uint32_t face : chart.faces) {
      const auto [a, b, c] = surface.faces[face];
      atlas.faces.push_back({copy_of(a), copy_of(b), copy_of(c)});
    }
    atlas.chart_ends.push_back(atlas.faces.size());
  }
  return atlas;
}

TexelPoints texel_points(const Atlas& atlas, const Surface& surface,
                         std::span<const Vec3> normals) {
  const auto flat = [&](const Face& face) {
    return FlatTriangle{{atlas.places[face[0]], atlas.places[face[1]], atlas.places[face[2]]}};
  };
  struct Owner {
    std::uint32_t face = 0;
    float distance = 1e30F;
  };
  auto owners = large_vector<Owner>(std::size_t{1} * atlas.size * atlas.size);

  // Charts share no texel, so threads can claim them side by side.
  TexelPoints found;
  found.texels = parallel_collect<std::uint32_t>(
      atlas.chart_ends.size(), 8, [&](std::size_t chart, auto& texels) {
        const std::size_t first = chart == 0 ? 0 : atlas.chart_ends[chart - 1];
        for (std::size_t face = first; face < atlas.chart_ends[chart]; ++face) {
          const FlatTriangle triangle = flat(atlas.faces[face]);
          triangle.each_near(atlas.size, atlas.size, kGutter, [&](int x, int y, Vec2 center) {
            Owner& owner = owners[y * atlas.size + x];
            if (owner.distance == 0) return;
            const float distance = triangle.nearest(center).distance;
            if (distance >= lesser(owner.distance, std::numbers::sqrt2_v<float> * kGutter)) return;
            if (owner.distance == Owner{}.distance) texels.push_back(y * atlas.size + x);
            owner = {static_cast<std::uint32_t>(face), distance};
          });
        }
      });

  found.points = large_vector<SurfacePoint>(found.texels.size());
  parallel_for(found.texels.size(), 1 << 12, [&](std::size_t i) {
    const auto [y, x] = std::div(static_cast<int>(found.texels[i]), atlas.size);
    const Face& face = atlas.faces[owners[found.texels[i]].face];
    const Vec3 weights = flat(face).nearest({x + 0.5F, y + 0.5F}).weights;
    const auto across = [&](std::span<const Vec3> values) {
      return blend(weights, values[atlas.sources[face[0]]], values[atlas.sources[face[1]]],
                   values[atlas.sources[face[2]]]);
    };
    found.points[i] = {across(surface.positions), normalize(across(normals) + 1e-6F)};
  });
  return found;
}

Texture fill_texture(int size, std::span<const std::uint32_t> texels,
                     std::span<const Srgb8> colors) {
  Texture texture{size, large_vector<Srgb8>(std::size_t{1} * size * size)};
  std::vector<std::uint8_t> known(texture.texels.size());
  for (std::size_t i = 0; i < texels.size(); ++i) {
    texture.texels[texels[i]] = colors[i];
    known[texels[i]] = 1;
  }
  // Each empty texel copies the nearest known one of its row, and each empty row the one above.
  for (int y = 0; y < size; ++y) {
    Srgb8* const row = &texture.texels[std::size_t{1} * y * size];
    int last = -1;
    for (int x = 0; x < size; ++x) {
      if (known[y * size + x] == 0) continue;
      for (int gap = last + 1; gap < x; ++gap) {
        row[gap] = row[last >= 0 && gap - last < x - gap ? last : x];
      }
      last = x;
    }
    if (last >= 0) std::fill(row + last + 1, row + size, row[last]);
    if (last < 0 && y > 0) std::copy_n(row - size, size, row);
  }
  return texture;
}

}  // namespace hashlight
