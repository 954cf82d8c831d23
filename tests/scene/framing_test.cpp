// Placing objects, rooms, facades and land in the model's cube.
#include "scene/framing.h"

#include <gtest/gtest.h>

#include <numbers>

#include "camera/lens.h"
#include "image/photo.h"
#include "math/random.h"

namespace hashlight::testing {
namespace {

Frame looking(Vec3d position, Vec3d forward, Vec3d up = {0, 0, 1}) {
  const Vec3d right = normalize(cross(forward, up));
  const Vec3d back = -normalize(forward);
  Frame frame;
  frame.camera = {{100, 100, 100, 100, 50, 50, {}}, {{right, cross(back, right), back}, position}};
  return frame;
}

/// Eight cameras around `center`, facing it, or facing away if `outward`.
std::vector<Frame> ring(Vec3d center, double radius, bool outward = false) {
  std::vector<Frame> frames;
  for (int i = 0; i < 8; ++i) {
    const Vec3d out{std::cos(i * std::numbers::pi / 4), std::sin(i * std::numbers::pi / 4), 0};
    frames.push_back(looking(center + out * radius, outward ? out : -out));
  }
  return frames;
}

/// `count` random points in a box.
std::vector<Vec3d> scattered(Vec3d center, Vec3d size, int count = 2000) {
  Random random(3, 0);
  std::vector<Vec3d> points(count);
  for (Vec3d& point : points) point = center + size * (random.uniform3() - 0.5F).as<double>();
  return points;
}

/// Gives each frame a photo that is opaque where `is_solid(origin, direction)` says.
template <typename IsSolid>
std::vector<Frame> with_cut_outs(std::vector<Frame> frames, IsSolid is_solid) {
  for (Frame& frame : frames) {
    const Pose& pose = frame.camera.pose;
    frame.photo = blank_photo(100, 100);
    frame.photo.has_alpha = true;
    for (int index = 0; index < 100 * 100; ++index) {
      const int row = index / 100;
      const Vec3 local = unproject(frame.camera.intrinsics, {index % 100 + 0.5F, row + 0.5F});
      const bool solid = is_solid(pose.position, pose.rotation * local.as<double>());
      write_pixel(frame.photo, index, {}, solid ? 1 : 0);
    }
  }
  return frames;
}

/// Cameras at a distance of 4 from the origin, with cut-outs of a ball.
std::vector<Frame> around_ball(Vec3d center, double radius) {
  return with_cut_outs(ring({}, 4), [&](Vec3d origin, Vec3d direction) {
    return length(cross(center - origin, direction)) < radius;
  });
}

/// Nadir views from a height of 10, in strips that are flown back and forth over 100 by 100.
std::vector<Frame> survey(Vec3d middle) {
  std::vector<Frame> frames;
  for (int x = -50; x <= 50; x += 10) {
    for (int y = -50; y <= 50; y += 10) {
      frames.push_back(looking(middle + Vector3<int>{x, y, 10}.as<double>(), {0, 0, -1},
                               {0, x % 20 == 0 ? 1.0 : -1.0, 0}));
    }
  }
  return frames;
}

class FramingTest : public ::testing::Test {
 protected:
  Framing frame(const std::vector<Frame>& frames, const StatedFraming& stated = {}) {
    Scene scene{.frames = frames, .points = points};
    frame_scene(stated, scene);
    notes = scene.notes;
    subject_distance = scene.subject_distance;
    return scene.framing;
  }

  std::vector<Vec3d> points;
  std::vector<std::string> notes;
  double subject_distance = 0;
};

TEST_F(FramingTest, InstantNgpsFrameIsReproduced) {
  const Framing framing = instant_ngp_framing(0.33, kModelCenter, 1);
  EXPECT_LT(length(framing.to_model({1, 2, 3}) - Vec3d{1.16, 1.49, 0.83}), 1e-12);
  EXPECT_LT(length(framing.to_dataset({1.16, 1.49, 0.83}) - Vec3d{1, 2, 3}), 1e-12);
  EXPECT_EQ((framing.rotation * Vec3d{0, 0, -1}), (Vec3d{0, -1, 0}));
}

// Awkward input: positions in millions or in millimetres.
TEST_F(FramingTest, CentersOnTheSubjectInAnyUnitAndAnyPlace) {
  const Vec3d center{512345.5, 5412345.25, 310};
  for (const double radius : {0.01, 4.0, 4000.0}) {
    std::vector<Frame> frames = ring(center, radius);
    frames.resize(3);  // An arc, so that the subject is not the cameras' own centre.
    const Framing framing = frame(frames);
    EXPECT_LT(length(framing.to_model(center) - kModelCenter), 1e-5);
    EXPECT_NEAR(framing.scale * radius, 1.33, 1e-5);
    EXPECT_EQ(framing.up, (Vec3d{0, 0, 1}));
  }
}

TEST_F(FramingTest, CutOutObjectsFillTheUnitCube) {
  EXPECT_EQ(frame(ring({}, 4)).extent, 32);
  EXPECT_NEAR(frame(around_ball({}, 1)).scale, 1.33 / 4, 1e-9);
  for (const auto& [center, radius] :
       {std::pair{Vec3d{}, 1.7}, {Vec3d{}, 0.3}, {Vec3d{0.8, 0, 0.5}, 0.9}}) {
    const Framing framing = frame(around_ball(center, radius));
    EXPECT_EQ(framing.extent, 1);
    const Vec3 off_center = (framing.to_model(center) - kModelCenter).as<float>();
    const float off = std::max(max_component(off_center), max_component(-off_center));
    EXPECT_LT(off + radius * framing.scale, 0.5) << radius;
    EXPECT_GT(radius * framing.scale, 0.25) << radius;
  }
}

TEST_F(FramingTest, ACutOutSkyIsStillAnOpenScene) {
  const auto is_ground = [](Vec3d, Vec3d direction) { return direction.z < 0; };
  EXPECT_EQ(frame(with_cut_outs(ring({}, 4), is_ground)).extent, 32);
}

// Awkward input: no `aabb_scale`.
TEST_F(FramingTest, PointsLeaveAnOrbitAloneAndWidenItsBounds) {
  const Framing bare = frame(ring({}, 4));
  points = scattered({}, {3, 3, 1});
  points.push_back({1e9, 0, 0});
  EXPECT_EQ(frame(ring({}, 4)).offset, bare.offset);
  EXPECT_EQ(frame(ring({}, 4)).extent, 32);
  for (const Vec3d hill : scattered({60, 0, 0}, {10, 10, 1}, 500)) points.push_back(hill);
  EXPECT_EQ(frame(ring({}, 4)).scale, bare.scale);
  EXPECT_EQ(frame(ring({}, 4)).extent, 64);
}

// Awkward input: a drone's cameras, which all look one way, at positions in millions.
TEST_F(FramingTest, ASurveyIsCenteredOnItsGround) {
  const Vec3d middle{512345, 5412345, 300};
  points = scattered(middle, {110, 110, 1});
  const Framing framing = frame(survey(middle));
  EXPECT_NEAR(framing.to_dataset(kModelCenter).z, middle.z, 0.5);
  EXPECT_LT(length(framing.to_dataset(kModelCenter) - middle), 6);
  EXPECT_NEAR(subject_distance, 10.5, 0.5);
  EXPECT_NEAR(subject_distance * framing.scale, 0.5, 1e-9);
  EXPECT_LT(110 * framing.scale, framing.extent);
  EXPECT_EQ(framing.up, (Vec3d{0, 0, 1}));
}

TEST_F(FramingTest, ARoomIsSizedByItsWalls) {
  std::vector<Frame> frames = ring({}, 0, true);
  for (Frame& each : frames) each.depth = {1, 1, {3000}};
  const Framing framing = frame(frames);
  EXPECT_LT(length(framing.to_model({}) - kModelCenter), 0.02);
  EXPECT_NEAR(3000 * framing.scale, 0.5, 0.1);
}

TEST_F(FramingTest, StatedDepthsPlaceAForwardFacingScene) {
  const std::vector<Frame> frames{looking({-1, 0, 0}, {0, 1, 0}), looking({1, 0, 0}, {0, 1, 0})};
  const Framing framing = frame(frames, {.depths = DepthRange{20, 80}});
  EXPECT_NEAR(framing.to_dataset(kModelCenter).y, 35, 10);
  EXPECT_LT(length(framing.to_model({0, 80, 0}) - kModelCenter), framing.extent / 2.0);
}

TEST_F(FramingTest, UpIsNotMisledByCamerasThatLookDown) {
  const Vec3d up{0, 0.6, 0.8};
  std::vector<Frame> frames;
  for (const double turn : {-0.6, 0.0, 0.6}) {
    const Vec3d level = Vec3d{1, 0, 0} * std::cos(turn) + cross(up, {1, 0, 0}) * std::sin(turn);
    frames.push_back(looking((up - level) * 3, level - up, up));
  }
  EXPECT_LT(length(frame(frames).up - up), 1e-9);
}

// Awkward input: forward-facing cameras.
TEST_F(FramingTest, ParallelCamerasHaveTheCenterAhead) {
  const std::vector<Frame> frames{looking({-1, 0, 0}, {0, 1, 0}), looking({1, 0, 0}, {0, 1, 0})};
  EXPECT_LT(length(frame(frames).to_dataset(kModelCenter) - Vec3d{0, 2, 0}), 1e-9);
  EXPECT_LT(length(frame({frames[0]}).to_dataset(kModelCenter) - Vec3d{-1, 2, 0}), 1e-9);
}

// Awkward input: cameras that all look outward.
TEST_F(FramingTest, OutwardCamerasSurroundTheCenter) {
  for (const double radius : {0.0, 2.0}) {
    const Framing framing = frame(ring({5, 6, 7}, radius, true));
    EXPECT_LT(length(framing.to_model({5, 6, 7}) - kModelCenter), 1e-9);
    EXPECT_DOUBLE_EQ(framing.scale, 1.33 / 2);
  }
}

TEST_F(FramingTest, UpFollowsTiltedCameras) {
  const Vec3d up{0, 0.6, 0.8};
  EXPECT_LT(length(frame({looking({}, {1, 0, 0}, up)}).up - up), 1e-9);
}

// Awkward input: an `aabb_scale` of 3 or 256.
TEST_F(FramingTest, OddExtentsAreRoundedUpWithANote) {
  for (const auto& [stated, used] : {std::pair{4.0, 4}, {3, 4}, {0, 1}, {256, 128}, {1e300, 128}}) {
    const Framing framing = frame(ring({1, 0, 0}, 4), {{}, {}, stated, {}});
    EXPECT_EQ(framing.extent, used);
    EXPECT_EQ(framing.scale, 0.33);
    EXPECT_EQ(framing.offset, kModelCenter);
    EXPECT_EQ(notes.size(), stated == used ? 0U : 1U);
  }
}

// Awkward input: cameras that miss the box.
TEST_F(FramingTest, CamerasThatMissTheCubeAreNeverSilent) {
  const Vec3d far{1000, 0, 0};
  EXPECT_LT(length(frame(ring(far, 4), {{}, {}, 4, {}}).to_model(far) - kModelCenter), 1e-9);
  EXPECT_EQ(notes.size(), 1U);
  EXPECT_EQ(frame(ring(far, 4), {0.5, {}, 4, {}}).scale, 0.5);
  EXPECT_EQ(notes.size(), 1U);
}

}  // namespace
}  // namespace hashlight::testing
