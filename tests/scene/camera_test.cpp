// Lenses, and the framing of a set of cameras.
#include <gtest/gtest.h>

#include <numbers>

#include "core/random.h"
#include "scene/framing.h"
#include "scene/lens.h"

namespace hashlight::testing {
namespace {

Intrinsics random_camera(Random& random) {
  const auto within = [&](float limit) { return (2 * random.uniform() - 1) * limit; };
  const Lens lens{LensModel::kOpenCv, within(0.1F),   within(0.03F),
                  within(0.01F),      within(0.005F), within(0.005F)};
  return {1920, 1080, 1600 + within(300), 1600 + within(300), 960 + within(40), 540 + within(40),
          lens};
}

TEST(Lens, ProjectionInvertsUnprojection) {
  for (std::uint32_t trial = 0; trial < 5000; ++trial) {
    Random random(1, trial);
    Intrinsics camera = random_camera(random);
    if (trial % 5 == 0) camera.lens = {};
    const Vec2 pixel{random.uniform() * 1920, random.uniform() * 1080};
    const Vec3 direction = unproject(camera, pixel);
    const Vec2 back = project(camera, direction * 3);
    ASSERT_NEAR(length(direction), 1, 1e-6);
    ASSERT_LT(std::hypot(back.x - pixel.x, back.y - pixel.y), 0.01) << trial;
  }
}

TEST(Lens, FollowsOpenCvsFormulaWithYUp) {
  const Intrinsics camera{
      200, 100, 100, 200, 90, 40, {LensModel::kOpenCv, 0.1F, 0.2F, 0.4F, 0.01F, 0.02F}};
  // x = 0.3 and y = 0.4 (down) give r² = 0.25 and a radial factor of 1.04375.
  const Vec2 pixel = project(camera, {0.6F, -0.8F, -2});
  EXPECT_NEAR(pixel.x, 90 + 100 * (0.313125 + 0.0024 + 0.0086), 1e-4);
  EXPECT_NEAR(pixel.y, 40 + 200 * (0.4175 + 0.0048 + 0.0057), 1e-4);
}

TEST(Lens, GivesAFiniteRayWhereItFoldsBack) {
  const Intrinsics camera{200, 200, 50, 50, 100, 100, {LensModel::kOpenCv, -0.5F}};
  for (int x = 0; x < 200; ++x) {
    EXPECT_NEAR(length(unproject(camera, {static_cast<float>(x), 3})), 1, 1e-6) << x;
  }
}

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

class FramingTest : public ::testing::Test {
 protected:
  Framing frame(const std::vector<Frame>& frames, const StatedFraming& stated = {}) {
    notes.clear();
    return frame_scene(frames, stated, notes);
  }

  std::vector<std::string> notes;
};

TEST_F(FramingTest, InstantNgpsFrameIsReproduced) {
  const Framing framing = instant_ngp_framing(0.33, kModelCenter, 1);
  EXPECT_LT(length(framing.to_model({1, 2, 3}) - Vec3d{1.16, 1.49, 0.83}), 1e-12);
  EXPECT_LT(length(framing.to_dataset({1.16, 1.49, 0.83}) - Vec3d{1, 2, 3}), 1e-12);
  EXPECT_EQ((framing.rotation * Vec3d{0, 0, -1}), (Vec3d{0, -1, 0}));
}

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

TEST_F(FramingTest, CutOutPhotosGetTheUnitCube) {
  std::vector<Frame> frames = ring({}, 4);
  EXPECT_EQ(frame(frames).extent, 16);
  for (Frame& each : frames) each.photo.has_alpha = true;
  EXPECT_EQ(frame(frames).extent, 1);
}

TEST_F(FramingTest, ParallelCamerasHaveTheCenterAhead) {
  const std::vector<Frame> frames{looking({-1, 0, 0}, {0, 1, 0}), looking({1, 0, 0}, {0, 1, 0})};
  EXPECT_LT(length(frame(frames).to_dataset(kModelCenter) - Vec3d{0, 2, 0}), 1e-9);
  EXPECT_LT(length(frame({frames[0]}).to_dataset(kModelCenter) - Vec3d{-1, 2, 0}), 1e-9);
}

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

TEST_F(FramingTest, OddExtentsAreRoundedUpWithANote) {
  for (const auto& [stated, used] : {std::pair{4.0, 4}, {3, 4}, {0, 1}, {256, 128}, {1e300, 128}}) {
    const Framing framing = frame(ring({1, 0, 0}, 4), {{}, {}, stated, {}});
    EXPECT_EQ(framing.extent, used);
    EXPECT_EQ(framing.scale, 0.33);
    EXPECT_EQ(framing.offset, kModelCenter);
    EXPECT_EQ(notes.size(), stated == used ? 0U : 1U);
  }
}

TEST_F(FramingTest, CamerasThatMissTheCubeAreNeverSilent) {
  const Vec3d far{1000, 0, 0};
  EXPECT_LT(length(frame(ring(far, 4), {{}, {}, 4, {}}).to_model(far) - kModelCenter), 1e-9);
  EXPECT_EQ(notes.size(), 1U);
  EXPECT_EQ(frame(ring(far, 4), {0.5, {}, 4, {}}).scale, 0.5);
  EXPECT_EQ(notes.size(), 1U);
}

}  // namespace
}  // namespace hashlight::testing
