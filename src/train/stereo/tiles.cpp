#include "train/stereo/tiles.h"

#include <algorithm>
#include <array>
#include <vector>

namespace hashlight {
namespace {

/// A match as evidence about one tile.
struct Evidence {
  Vec3 place;  ///< `TilePoint::from_center_of` that tile.
  float inverse_depth = 0;
  float likeness = 0;  ///< Of the two tiles' colours, from 0 to 1.

  float weight() const { return likeness / (dot(place, place) + 2); }
};

/// Plain, above the horizon, and blue or burnt out. A white wall is seldom either.
bool is_sky(const TileLook& tile) {
  const Vec3 color = tile.color;
  const bool blue = color.z > 0.45F && color.z > color.x + 0.06F && color.z > color.y - 0.03F;
  return tile.looks_up && tile.depth == 0 && tile.contrast < 0.02F &&
         (blue || min_component(color) > 0.9F);
}

/// The matches in ever wider rings around a tile, until enough of them look like it.
void gather_evidence(std::span<const TileLook> tiles, int tile, std::vector<Evidence>& evidence) {
  constexpr float kEnough = 20, kColorSpread = 0.08F;
  // A tile with a match of its own needs little help.
  const std::size_t most = tiles[tile].depth > 0 ? 20 : 120;
  const TilePoint center = TilePoint::center_of(tile);
  evidence.clear();
  float alike = 0;
  for (int ring = 0; ring < kTilesAlong / 2 && alike < kEnough && evidence.size() < most; ++ring) {
    const int top = center.row() - ring, bottom = center.row() + ring;
    for (int y = std::max(top, 0); y <= std::min(bottom, kTilesAlong - 1); ++y) {
      const int stride = y == top || y == bottom ? 1 : 2 * ring;
      for (int x = center.column() - ring; x <= center.column() + ring; x += stride) {
        if (x < 0 || x >= kTilesAlong) continue;
        const TileLook& other = tiles[y * kTilesAlong + x];
        if (other.depth == 0) continue;
        const Vec3 difference = (other.keypoint_color - tiles[tile].color) / kColorSpread;
        const float likeness = 1 / square(1 + dot(difference, difference) / 3);
        evidence.push_back({other.keypoint.from_center_of(tile), 1 / other.depth, likeness});
        alike += likeness;
      }
    }
  }
}

/// Weighted least squares for a plane's inverse depth.
class PlaneFit {
 public:
  void add(const Evidence& point, float weight) {
    total_ += weight;
    place_ += point.place * weight;
    value_ += point.place * (point.inverse_depth * weight);
    spread_ +=
        Vec3{square(point.place.y), point.place.y * point.place.z, square(point.place.z)} * weight;
  }

  float total() const { return total_; }
  Vec3 plane() const {
    const Vec3 mean = place_ / total_, value = value_ / total_;
    const Vec2 slope = against_spread({value.y - value.x * mean.y, value.z - value.x * mean.z});
    return {value.x - slope.x * mean.y - slope.y * mean.z, slope.x, slope.y};
  }
  /// The square of how far the tile lies from the points, in multiples of their spread.
  float extrapolation() const {
    const Vec3 mean = place_ / total_;
    const Vec2 scaled = against_spread({mean.y, mean.z});
    return scaled.x * mean.y + scaled.y * mean.z;
  }

 private:
  /// Divides by the points' covariance, which is padded so that points on a line have one.
  Vec2 against_spread(Vec2 v) const {
    constexpr float kPadding = 0.02F;
    const Vec3 mean = place_ / total_;
    const Vec3 c = spread_ / total_ -
                   Vec3{square(mean.y) - kPadding, mean.y * mean.z, square(mean.z) - kPadding};
    return Vec2{c.z * v.x - c.y * v.y, c.x * v.y - c.y * v.x} * (1 / (c.x * c.z - square(c.y)));
  }

  float total_ = 1e-20F;
  Vec3 place_, value_, spread_;
};

DepthPrior fit_prior(std::span<const Evidence> evidence) {
  if (evidence.size() < 4) return {};
  PlaneFit all;
  float alike = 0;
  for (const Evidence& point : evidence) {
    all.add(point, point.weight());
    alike += point.likeness;
  }
  // Each round gives less weight to the points that lie off the plane, by a share of their depth.
  // Those in front go first, since an outline belongs to the nearer thing and not to what is
  // around.
  struct Tolerance {
    float in_front, behind;
  };
  PlaneFit fit = all;
  for (const auto [in_front, behind] : {Tolerance{0.02F, 0.3F}, {0.02F, 0.1F}, {0.04F, 0.04F}}) {
    const Vec3 plane = fit.plane();
    fit = {};
    for (const Evidence& point : evidence) {
      const float miss = dot(plane, point.place) / point.inverse_depth - 1;
      fit.add(point,
              point.weight() / square(1 + square(miss / (miss < 0 ? in_front : behind)) / 2));
    }
  }
  const Vec3 plane = fit.plane();
  const float flatness = square(square(fit.total() / all.total()));
  const float confidence =
      flatness * std::min(1.0F, square(alike / 8)) / (1 + fit.extrapolation() / 16);

  // The less sure the plane is, the farther around a nearer match may speak for this tile too.
  const float reach = mix(40, 3, std::min(1.0F, 3 * confidence));
  std::array<float, 2> nearest{};  // One match alone may be wrong.
  for (const Evidence& point : evidence) {
    if (dot(point.place, point.place) > reach) continue;
    nearest[1] = std::clamp(point.inverse_depth, nearest[1], nearest[0]);
    nearest[0] = std::max(nearest[0], point.inverse_depth);
  }
  const float on_plane = plane.x + (std::abs(plane.y) + std::abs(plane.z)) / 2;
  const float inverse = std::max(nearest[1], on_plane);
  return {inverse > 0 ? mix(0.75F, 0.92F, confidence) / inverse : 0, plane, confidence};
}

}  // namespace

void fill_priors(std::span<const TileLook> tiles, std::span<DepthPrior> priors) {
  std::vector<Evidence> evidence;
  for (int tile = 0; tile < kTilesPerPhoto; ++tile) {
    if (is_sky(tiles[tile])) {
      priors[tile] = {.free_depth = DepthPrior::kSky};
    } else {
      gather_evidence(tiles, tile, evidence);
      priors[tile] = fit_prior(evidence);
    }
  }
}

}  // namespace hashlight
