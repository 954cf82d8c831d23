#include "render/ground.h"

#include "math/matrix.h"
#include "math/quantile.h"
#include "math/random.h"

namespace hashlight {
namespace {

using SurveyPoints = std::vector<Survey::Point>;

constexpr int kPlaneTrials = 400;
constexpr std::size_t kPointsPerTrial = 4000;
/// How far a point of the ground may be from its plane, as a share of `Survey::distance`.
constexpr double kGroundTolerance = 0.015;
/// The cosine of 40°. The cameras' up is off by that much if they all look down from one side.
constexpr double kLeastUpright = 0.77;
/// Normals come from differences of depth, so they are rough.
constexpr double kLeastNormalAgreement = 0.8;
constexpr double kLeastGroundShare = 0.08;

/// Tukey's biweight of a point's distance from the plane, or 0 if its surface faces another way.
double weight_on(const Ground& plane, const Survey::Point& point) {
  const double off = plane.height_of(point.position) / plane.roughness;
  if (std::abs(off) >= 1 || dot(point.normal, plane.up) < kLeastNormalAgreement) return 0;
  return (1 - off * off) * (1 - off * off);
}

/// The share of the points that lie on the plane. Those beneath it count against it, so that the
/// floor wins over a table that stands on it.
double support_of(const Ground& plane, std::span<const Survey::Point* const> points) {
  constexpr double kCostBeneath = 0.3;
  double sum = 0;
  for (const Survey::Point* point : points) {
    const bool is_beneath = plane.height_of(point->position) < -4 * plane.roughness;
    sum += is_beneath ? -kCostBeneath : weight_on(plane, *point);
  }
  return sum / static_cast<double>(points.size());
}

bool could_be_stood_on(const Ground& plane, const Survey& survey) {
  const auto height = [&](Vec3d eye) { return plane.height_of(eye); };
  return dot(plane.up, survey.up) > kLeastUpright && quantile(survey.eyes, 0.2, height) > 0;
}

/// One round of reweighted least squares.
Ground refitted(const Ground& plane, const SurveyPoints& points) {
  double weights = 0;
  Vec3d sum;
  Mat3d products{{}, {}, {}};
  const auto add_product = [&](Vec3d v, double weight) {
    products = {products.x + v * (v.x * weight), products.y + v * (v.y * weight),
                products.z + v * (v.z * weight)};
  };
  for (const Survey::Point& point : points) {
    const double weight = weight_on(plane, point);
    weights += weight;
    sum += (point.position - plane.origin) * weight;
    add_product(point.position - plane.origin, weight);
  }
  if (weights == 0) return plane;
  add_product(sum / weights, -weights);
  const Vec3d normal = eigensystem(products).vectors.x;
  return {plane.origin + sum / weights, dot(normal, plane.up) < 0 ? -normal : normal,
          plane.roughness};
}

Ground under_subject(Ground plane, const Survey& survey) {
  plane.origin = survey.subject - plane.up * plane.height_of(survey.subject);
  return plane;
}

}  // namespace

std::optional<Ground> find_ground(const Survey& survey) {
  std::vector<Vec3d> facing_up;
  for (const Survey::Point& point : survey.points) {
    if (dot(point.normal, survey.up) > kLeastUpright) facing_up.push_back(point.position);
  }
  if (facing_up.empty()) return std::nullopt;

  const auto sample = spread_sample<Survey::Point>(survey.points, kPointsPerTrial);
  std::optional<Ground> best;
  double most = 0;
  for (int trial = 0; trial < kPlaneTrials; ++trial) {
    Random random(0, trial);
    const auto draw = [&] { return facing_up[random.below(facing_up.size())]; };
    const Vec3d a = draw(), b = draw(), c = draw(), normal = normalize(cross(b - a, c - a));
    const Ground plane{a, dot(normal, survey.up) < 0 ? -normal : normal,
                       kGroundTolerance * survey.distance};
    if (!could_be_stood_on(plane, survey)) continue;
    if (const double support = support_of(plane, sample); support > most) {
      most = support;
      best = plane;
    }
  }
  if (!best) return std::nullopt;
  for (int round = 0; round < 30; ++round) best = refitted(*best, survey.points);
  if (support_of(*best, sample) < kLeastGroundShare) return std::nullopt;
  return under_subject(*best, survey);
}

Ground ground_by_cameras(const Survey& survey) {
  Ground plane{survey.subject, survey.up, kGroundTolerance * survey.distance};
  std::vector<double> heights{0};
  for (const Survey::Point& point : survey.points) {
    if (length(point.position - survey.subject) > survey.distance / 2) continue;
    heights.push_back(plane.height_of(point.position));
  }
  plane.origin += plane.up * quantile(heights, 0.005, std::identity());
  return plane;
}

}  // namespace hashlight
