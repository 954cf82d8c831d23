#include "train/check/capture_check.h"

#include <gtest/gtest.h>

#include "camera/ray.h"
#include "scene/pose_correction.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

const Scene& sound_demo() {
  static const Scene scene = load_scene(demo_dir(), {.downscale = 2});
  return scene;
}

::testing::AssertionResult warns_only(const std::vector<std::string>& warnings,
                                      std::string_view text) {
  if (warnings.size() == 1 && warnings[0].find(text) != std::string::npos) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << ::testing::PrintToString(warnings);
}

constexpr float kWallDepth = 4;

/// Cameras in a row, `spacing` apart and each turned a little further, before a wall that is
/// papered with a demo photo.
Scene wall_scene(double spacing) {
  constexpr int kSide = 128;
  const Photo& paper = sound_demo().frames[0].photo;
  Scene scene;
  for (int i = 0; i < 6; ++i) {
    Frame& frame = scene.frames.emplace_back();
    const double angle = 0.03 * i;
    frame.camera = {
        {kSide, kSide, kSide, kSide, kSide / 2.0F, kSide / 2.0F},
        {{.x = {std::cos(angle), 0, -std::sin(angle)}, .z = {std::sin(angle), 0, std::cos(angle)}},
         {spacing * i, 0, 0}}};
    frame.photo = {.width = kSide, .height = kSide};
    frame.depth = {kSide, kSide};
    const RayCamera camera = RayCamera::from(frame.camera, {});
    for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
      const int x = pixel % kSide, y = pixel / kSide;
      const Ray ray = camera.ray_through({x + 0.5F, y + 0.5F});
      const Vec3 point = ray.at(-kWallDepth / ray.direction.z);
      const auto texel = [&](float at) { return clamp(static_cast<int>(80 + 25 * at), 0, 159); };
      const Vec3 color = paper.at(texel(point.x), texel(point.y)).rgb;
      for (const float value : {color.x, color.y, color.z, 1.0F}) {
        frame.photo.bytes.push_back(static_cast<std::uint8_t>(255 * value));
      }
      frame.depth.depths.push_back(dot(camera.position - point, camera.rotation.z));
    }
  }
  return scene;
}

TEST(CaptureCheck, SoundScenesGetNoWarning) {
  EXPECT_TRUE(capture_warnings(sound_demo()).empty());
  EXPECT_TRUE(capture_warnings(wall_scene(0.4)).empty());
}

TEST(CaptureCheck, NamesTheFlagsThatMendThePoses) {
  const std::pair<PoseCorrection, const char*> flaws[] = {
      {{.opencv_axes = true}, "add --opencv_axes"},
      {{.invert = true}, "add --invert_poses"},
      {{.invert = true, .opencv_axes = true}, "add --invert_poses --opencv_axes"},
      {{.transpose = true}, "add --transpose_rotations"}};
  for (const auto& [flaw, remedy] : flaws) {
    Scene scene = sound_demo();
    for (Frame& frame : scene.frames) frame.camera.pose = as_stated(frame.camera.pose, flaw);
    const std::vector<std::string> warnings = capture_warnings(scene);
    ASSERT_TRUE(warns_only(warnings, remedy));
    EXPECT_TRUE(warnings[0].ends_with(remedy)) << warnings[0];
  }
}

TEST(CaptureCheck, TheLoaderAppliesACorrectionAndANeedlessOneIsNamed) {
  const SceneOptions options{.downscale = 2, .poses = {.invert = true, .opencv_axes = true}};
  const Scene scene = load_scene(demo_dir(), options);
  const Pose &stated = sound_demo().frames[0].camera.pose, &pose = scene.frames[0].camera.pose;
  EXPECT_LT(length(stated.rotation * pose.position + stated.position), 1e-5);
  EXPECT_LT(length(stated.rotation * pose.rotation.z - Vec3d{0, 0, -1}), 1e-5);
  EXPECT_TRUE(warns_only(capture_warnings(scene, options), "leave out"));
}

TEST(CaptureCheck, PlainAndTinyPhotosAreNoEvidence) {
  Scene plain = wall_scene(0.002);
  for (Frame& frame : plain.frames) std::ranges::fill(frame.photo.bytes, 200);
  EXPECT_TRUE(capture_warnings(plain).empty());
  const Scene tiny = load_scene(demo_dir(), {.downscale = 8, .poses = {.invert = true}});
  EXPECT_TRUE(capture_warnings(tiny).empty());
}

TEST(CaptureCheck, FindsTheScaleOfDepth) {
  for (const auto& [error, remedy] :
       {std::pair{1000.0F, "--depth_scale 0.001,"}, {0.001F, "--depth_scale 1000,"}}) {
    Scene scene = wall_scene(0.4);
    for (Frame& frame : scene.frames) {
      for (float& depth : frame.depth.depths) depth *= error;
    }
    EXPECT_TRUE(warns_only(capture_warnings(scene), remedy));
  }
}

TEST(CaptureCheck, WarnsOfCamerasThatBarelyMove) {
  for (const double spacing : {0.0, 0.002}) {
    EXPECT_TRUE(warns_only(capture_warnings(wall_scene(spacing)), "barely move"));
  }
}

TEST(CaptureCheck, WarnsOfPosesThatLackTheirPositions) {
  Scene scene = sound_demo();
  for (Frame& frame : scene.frames) frame.camera.pose.position = {};
  EXPECT_TRUE(warns_only(capture_warnings(scene), "the same position"));
}

TEST(CaptureCheck, CountsThePhotosWithoutACamera) {
  Scene scene = sound_demo();
  scene.frames.resize(3);
  EXPECT_TRUE(warns_only(capture_warnings(scene), "only 3 of the 48 photos"));
}

}  // namespace
}  // namespace hashlight::testing
