#include "mesh/atlas/packing.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/fail.h"
#include "device/parallel.h"
#include "mesh/raster.h"

namespace hashlight {
namespace {

constexpr int kTurns = 4;
/// Larger textures are packed in cells of several texels, which also widens their gutters.
constexpr int kMaxPackingSide = 2048;

/// The texels of a row from `begin` up to `end`.
struct TexelRun {
  int y = 0, begin = 0, end = 0;

  int size() const { return end - begin; }
};

Vec2 turned(Vec2 p, float angle) {
  const float cosine = std::cos(angle), sine = std::sin(angle);
  return {cosine * p.x - sine * p.y, sine * p.x + cosine * p.y};
}

struct FlatBox {
  Vec2 low{1e30F, 1e30F}, high{-1e30F, -1e30F};

  FlatBox(const Chart& chart, float angle) {
    for (const std::uint32_t vertex : chart.outline) {
      const Vec2 p = turned(chart.places[vertex], angle);
      low = {lesser(low.x, p.x), lesser(low.y, p.y)};
      high = {greater(high.x, p.x), greater(high.y, p.y)};
    }
  }
  Vec2 span() const { return {high.x - low.x, high.y - low.y}; }
};

/// Turns a chart to have a small box, which then starts at the origin.
void straighten(Chart& chart) {
  constexpr int kAngles = 45;
  float best = 0, least = 1e30F;
  for (int i = 0; i < kAngles; ++i) {
    const float angle = kPi / 2 * static_cast<float>(i) / kAngles;
    const Vec2 span = FlatBox(chart, angle).span();
    if (span.x * span.y >= least) continue;
    least = span.x * span.y;
    best = angle;
  }
  const Vec2 low = FlatBox(chart, best).low;
  for (Vec2& place : chart.places) {
    const Vec2 p = turned(place, best);
    place = {p.x - low.x, p.y - low.y};
  }
}

/// The texels that a chart needs, at one scale.
class Footprint {
 public:
  struct Shape {
    int width = 0, height = 0;
    std::vector<TexelRun> runs;  ///< The longest first, which are the likeliest to clash.
  };

  Footprint() = default;
  Footprint(const Chart& chart, float scale, float gutter) : scale_(scale), inset_(gutter - 0.49F) {
    const Vec2 far = at(FlatBox(chart, 0).high, 0);
    width_ = static_cast<int>(far.x + gutter + 0.5F);
    height_ = static_cast<int>(far.y + gutter + 0.5F);
    std::vector<std::uint8_t> covered(std::size_t{1} * width_ * height_);
    for (const auto& [a, b, c] : chart.faces) {
      const FlatTriangle flat{
          {at(chart.places[a], 0), at(chart.places[b], 0), at(chart.places[c], 0)}};
      flat.each_within(width_, height_, gutter, [&](int x, int y) { covered[y * width_ + x] = 1; });
    }
    for (int turn = 0; turn < kTurns; ++turn) {
      Shape& shape = shapes_[turn];
      shape = turn % 2 == 0 ? Shape{width_, height_} : Shape{height_, width_};
      std::vector<std::uint8_t> next(covered.size());
      for (int y = 0; y < shape.height; ++y) {
        for (int x = 0; x < shape.width; ++x) {
          if (covered[y * shape.width + x] == 0) continue;
          next[x * shape.height + shape.height - 1 - y] = 1;
          if (x == 0 || covered[y * shape.width + x - 1] == 0) shape.runs.push_back({y, x, x});
          ++shape.runs.back().end;
        }
      }
      std::ranges::stable_sort(shape.runs, std::greater(), &TexelRun::size);
      covered = std::move(next);
    }
  }

  const Shape& shape(int turn) const { return shapes_[turn]; }

  /// Where a point of the chart lies in the shape of a turn.
  Vec2 at(Vec2 place, int turn) const {
    Vec2 p{place.x * scale_ + inset_, place.y * scale_ + inset_};
    for (int i = 0; i < turn; ++i)
      p = {static_cast<float>(i % 2 == 0 ? height_ : width_) - p.y, p.x};
    return p;
  }

 private:
  float scale_ = 1, inset_ = 0;
  int width_ = 0, height_ = 0;
  std::array<Shape, kTurns> shapes_;
};

struct Spot {
  int x = 0, y = 0, turn = 0;
};

/// The free texels of a strip that is twice as high as wide.
class Strip {
 public:
  explicit Strip(int width)
      : width_(width), rows_(2 * width, {{0, 0, width}}), longest_(2 * width, width) {}

  /// Looks at the rows from `top` on.
  std::optional<Spot> take(const Footprint& footprint, int top) {
    const int stride = 1 + lesser(footprint.shape(0).width, footprint.shape(0).height) / 48;
    for (int bottom = top + 1; bottom <= std::ssize(rows_); bottom += stride) {
      for (int turn = 0; turn < kTurns; ++turn) {
        const Footprint::Shape& shape = footprint.shape(turn);
        const int y = bottom - shape.height;
        if (y < 0) continue;
        if (const int x = leftmost_fit(shape, y); x >= 0) {
          for (const TexelRun& run : shape.runs) fill({y + run.y, x + run.begin, x + run.end});
          used_ = greater(used_, bottom);
          return Spot{x, y, turn};
        }
      }
    }
    return std::nullopt;
  }

  int used_rows() const { return used_; }

 private:
  /// −1 if there is none.
  int leftmost_fit(const Footprint::Shape& shape, int y) const {
    int x = 0;
    for (std::size_t i = 0; i < shape.runs.size();) {
      const TexelRun& run = shape.runs[i];
      if (longest_[y + run.y] < run.size()) return -1;
      const std::vector<TexelRun>& row = rows_[y + run.y];
      auto gap = std::ranges::lower_bound(row, x + run.end, {}, &TexelRun::end);
      while (gap != row.end() && gap->size() < run.size()) ++gap;
      if (gap == row.end()) return -1;
      const bool fits = gap->begin <= x + run.begin;
      if (!fits) x = gap->begin - run.begin;
      i = fits || i == 0 ? i + 1 : 0;
    }
    return x + shape.width <= width_ ? x : -1;
  }

  void fill(const TexelRun& run) {
    std::vector<TexelRun>& row = rows_[run.y];
    const auto gap = std::ranges::lower_bound(row, run.end, {}, &TexelRun::end);
    const TexelRun left{run.y, std::exchange(gap->begin, run.end), run.begin};
    row.insert(gap, left);
    std::erase_if(row, [](const TexelRun& free) { return free.size() < 2; });
    longest_[run.y] = row.empty() ? 0 : std::ranges::max(row, {}, &TexelRun::size).size();
  }

  int width_, used_ = 0;
  std::vector<std::vector<TexelRun>> rows_;
  std::vector<int> longest_;  ///< For each row.
};

struct Layout {
  float scale = 0;
  std::vector<Footprint> footprints;
  std::vector<Spot> spots;
  int rows = 0;  ///< That it takes.

  Layout(std::span<const Chart> charts, float chart_scale, float gutter, int side)
      : scale(chart_scale), footprints(charts.size()) {
    parallel_for(charts.size(), 8, [&](std::size_t i) {
      footprints[i] = {charts[i], scale, gutter};
    });
    Strip strip(side);
    // Rows that had no room for the last few charts are passed over, until charts are smaller.
    constexpr std::size_t kWitnesses = 6;
    std::size_t first_of_size = 0;
    for (std::size_t i = 0; i < charts.size(); ++i) {
      if (charts[i].area < 0.8F * charts[first_of_size].area) first_of_size = i;
      const bool passes_over = i >= first_of_size + kWitnesses;
      const int top =
          passes_over ? std::ranges::min(std::span(spots).last(kWitnesses), {}, &Spot::y).y : 0;
      const std::optional<Spot> spot = strip.take(footprints[i], top);
      rows = spot ? strip.used_rows() : 2 * side;
      if (!spot) return;
      spots.push_back(*spot);
    }
  }
};

/// Wide gutters keep charts apart in more of the mipmaps, so they get a share of the texture.
float gutter_for(std::span<const Chart> charts, float scale, int side) {
  constexpr double kGutterShare = 0.08, kLeast = 1.01, kMost = 4;
  double outlines = 0;
  for (const Chart& chart : charts) {
    Vec2 last = chart.places[chart.outline.back()];
    for (const std::uint32_t vertex : chart.outline) {
      const Vec2 p = chart.places[vertex];
      outlines += length(Vec2{p.x - last.x, p.y - last.y}) * scale;
      last = p;
    }
  }
  return static_cast<float>(clamp(kGutterShare * side * side / outlines, kLeast, kMost));
}

}  // namespace

float pack_charts(std::vector<Chart>& charts, int size) {
  constexpr int kUsualTries = 4, kMaxTries = 12;
  constexpr float kUsualCoverage = 0.72F;
  const int cell = divide_up(size, kMaxPackingSide);
  const int side = size / cell;
  parallel_for(charts.size(), 8, [&](std::size_t i) { straighten(charts[i]); });
  const auto extent = [](const Chart& chart) { return length(FlatBox(chart, 0).span()); };
  std::ranges::stable_sort(charts, std::greater(), &Chart::area);

  float area = 0, longest = 0;
  for (const Chart& chart : charts) {
    area += chart.area;
    longest = greater(longest, extent(chart));
  }
  const auto texels = static_cast<float>(side);
  float scale = texels * lesser(std::sqrt(kUsualCoverage / area), 1.5F / longest);
  const float gutter = gutter_for(charts, scale, side);
  std::optional<Layout> best;
  for (int tries = 1; tries <= (best ? kUsualTries : kMaxTries); ++tries) {
    Layout layout(charts, scale, gutter, side);
    const float room = texels / static_cast<float>(layout.rows);
    if (room >= 1 && (!best || scale > best->scale)) best = std::move(layout);
    if (room >= 1 && room < 1.012F) break;
    scale *= std::sqrt(room) * (1 - 0.002F * static_cast<float>(best ? 1 : tries * tries));
  }
  if (!best) {
    fail("a texture of {0}x{0} is too small for this mesh; use a larger one, or fewer faces", size);
  }
  for (std::size_t i = 0; i < charts.size(); ++i) {
    const auto [x, y, turn] = best->spots[i];
    for (Vec2& place : charts[i].places) {
      const Vec2 p = best->footprints[i].at(place, turn);
      place = Vec2{p.x + static_cast<float>(x), p.y + static_cast<float>(y)} * cell;
    }
  }
  return best->scale * static_cast<float>(cell);
}

}  // namespace hashlight
