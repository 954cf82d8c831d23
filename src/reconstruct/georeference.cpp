#include "reconstruct/georeference.h"

#include <Eigen/LU>
#include <Eigen/SVD>
#include <algorithm>

#include "math/eigen.h"
#include "math/quantile.h"

namespace hashlight {
namespace {

constexpr std::size_t kFewestFixes = 4;

struct TiePoint {
  Vec3d model, world;
};

struct TieFit {
  Similarity move;
  double spread = 0, error = 0;  ///< Root mean squares, in the world.

  double miss(const TiePoint& tie) const { return length(move(tie.model) - tie.world); }
};

/// The likely up counts as one more tie, `lever` metres from the middle.
TieFit fit_ties(std::span<const TiePoint> ties, Vec3d likely_up, double lever) {
  const auto count = static_cast<double>(ties.size());
  TiePoint middle;
  for (const auto& [model, world] : ties) {
    middle.model += model / count;
    middle.world += world / count;
  }
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
  double model_variance = 0, world_variance = 0;
  for (const auto& [model, world] : ties) {
    const Eigen::Vector3d from = to_eigen(model - middle.model),
                          to = to_eigen(world - middle.world);
    covariance += to * from.transpose() / count;
    model_variance += from.squaredNorm() / count;
    world_variance += to.squaredNorm() / count;
  }
  Eigen::Matrix3d with_up = covariance * std::sqrt(world_variance / model_variance);
  with_up.row(2) += lever * lever * to_eigen(likely_up).transpose();
  const Eigen::JacobiSVD<Eigen::Matrix3d> svd(with_up, Eigen::ComputeFullU | Eigen::ComputeFullV);
  Eigen::Matrix3d u = svd.matrixU();
  u.col(2) *= u.determinant() * svd.matrixV().determinant();  // Never a mirror.
  const Eigen::Matrix3d rotation = u * svd.matrixV().transpose();

  TieFit fit{{to_mat3(rotation), rotation.cwiseProduct(covariance).sum() / model_variance},
             std::sqrt(world_variance)};
  fit.move.shift = middle.world - fit.move(middle.model);
  for (const TiePoint& tie : ties) fit.error = std::hypot(fit.error, fit.miss(tie));
  fit.error /= std::sqrt(count);
  return fit;
}

/// Drops the worst tie until none stands out. A receiver's first fixes are often far off.
TieFit drop_outliers(std::vector<TiePoint>& ties) {
  const std::size_t fewest = std::max(kFewestFixes, 2 * ties.size() / 3);
  while (true) {
    const TieFit fit = fit_ties(ties, {}, 0);
    const auto miss = [&](const TiePoint& tie) { return fit.miss(tie); };
    const auto worst = std::ranges::max_element(ties, {}, miss);
    if (ties.size() == fewest || !(miss(*worst) > 3 * quantile(ties, 0.5, miss))) return fit;
    ties.erase(worst);
  }
}

}  // namespace

std::optional<Georeference> fit_georeference(std::span<const GpsFix> fixes, Vec3d likely_up) {
  std::vector<GpsFix> used(fixes.begin(), fixes.end());
  const auto lacks_height = [](const GpsFix& fix) { return !fix.tag.altitude; };
  const bool has_heights = 2 * std::ranges::count_if(used, lacks_height) < std::ssize(used);
  if (has_heights) std::erase_if(used, lacks_height);
  if (used.size() < kFewestFixes) return std::nullopt;

  std::ranges::sort(used, {}, [](const GpsFix& fix) { return fix.tag.latitude; });
  Geotag origin = used[used.size() / 2].tag;
  if (!has_heights) origin.altitude.reset();
  std::vector<TiePoint> ties;
  for (const auto& [position, tag] : used) {
    const double height = has_heights ? 0 : dot(position - used[0].position, likely_up);
    ties.push_back({position - likely_up * height, east_north_up(tag, origin)});
  }

  // The errors of fixes drift together, so all of them tilt the model about as one does. They weigh
  // against the attitudes, which are good to some degrees.
  constexpr double kAttitudeError = 0.1, kLeastError = 0.01;  // Radians, and metres.
  const double noise = std::max(drop_outliers(ties).error, kLeastError);
  const TieFit fit = fit_ties(ties, likely_up, noise / kAttitudeError);
  constexpr double kLeastSpread = 1, kMostError = 0.25;  // Metres, and a share of the spread.
  if (!(fit.spread > kLeastSpread && fit.error < kMostError * fit.spread)) return std::nullopt;
  return Georeference{origin, fit.move, fit.error};
}

}  // namespace hashlight
