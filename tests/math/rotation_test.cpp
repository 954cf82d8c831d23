#include "math/rotation.h"

#include <gtest/gtest.h>

#include "math/matrix.h"
#include "math/random.h"

namespace hashlight {
namespace {

double distance_between(const Mat3d& a, const Mat3d& b) {
  return length(a.x - b.x) + length(a.y - b.y) + length(a.z - b.z);
}

Vec3d random_degrees(std::uint32_t trial) {
  Random random(2, trial);
  const auto within = [&](double limit) { return limit * (2 * random.uniform() - 1); };
  return {within(179), within(89), within(179)};
}

TEST(Rotation, EulerAnglesTurnAboutXThenYThenZAndComeBack) {
  for (std::uint32_t trial = 0; trial < 200; ++trial) {
    const Vec3d degrees = random_degrees(trial), angles = degrees * kRadiansPerDegree;
    const Mat3d turns = turn_about({0, 0, 1}, angles.z) * turn_about({0, 1, 0}, angles.y) *
                        turn_about({1, 0, 0}, angles.x);
    EXPECT_LT(distance_between(rotation_of_euler_degrees(degrees), turns), 1e-12);
    EXPECT_LT(length(euler_degrees(turns) - degrees), 1e-9);
  }
}

TEST(Rotation, EulerAnglesHoldInGimbalLock) {
  for (const double y : {-90, 90}) {
    const Mat3d locked = rotation_of_euler_degrees({20, y, 50});
    EXPECT_LT(distance_between(rotation_of_euler_degrees(euler_degrees(locked)), locked), 1e-9);
  }
}

TEST(Rotation, AQuaternionMayHaveAnyLengthButZero) {
  const Mat3d quarter = turn_about({0, 0, 1}, 90 * kRadiansPerDegree);
  EXPECT_LT(distance_between(rotation_of_quaternion(3, {0, 0, 3}), quarter), 1e-12);
  EXPECT_TRUE(std::isnan(rotation_of_quaternion(0, {}).x.x));
}

TEST(Matrix, SolvesAndDecomposesAStretch) {
  for (std::uint32_t trial = 0; trial < 50; ++trial) {
    const Mat3d axes = rotation_of_euler_degrees(random_degrees(trial));
    const Mat3d stretch = Mat3d{axes.x * 5.0, axes.y * 2.0, axes.z * 3.0} * transpose(axes);
    EXPECT_NEAR(determinant(stretch), 30, 1e-9);
    EXPECT_LT(length(solve(stretch, axes.x) - axes.x / 5.0), 1e-12);
    const auto [values, vectors] = eigensystem(stretch);
    EXPECT_LT(length(values - Vec3d{2, 3, 5}), 1e-9);
    EXPECT_NEAR(std::abs(dot(vectors.x, axes.y)), 1, 1e-9);
  }
}

}  // namespace
}  // namespace hashlight
