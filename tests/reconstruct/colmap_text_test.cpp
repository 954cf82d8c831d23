#include "reconstruct/colmap_text.h"

#include <fmt/format.h>

#include "camera/lens.h"
#include "core/readers.h"
#include "hashlight/scene.h"
#include "math/random.h"
#include "math/rotation.h"
#include "session/camera_formats.h"
#include "support/encode.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

class WrittenCameras : public ::testing::Test {
 protected:
  WrittenCameras() {
    using enum LensModel;
    Random random(3, 0);
    for (const Lens& lens : {Lens{}, Lens{kOpenCv, 0.1F}, Lens{kOpenCv, 0.1F, 0, 0, 0.01F},
                             Lens{kOpenCv, 0.1F, 0.02F, 0.01F}, Lens{kFisheye, 0.1F, 0, 0.01F},
                             Lens{.model = kFieldOfView, .omega = 0.5F}}) {
      const Vec3d numbers{random.uniform(), random.uniform(), random.uniform()};
      const float fy = photos.size() % 2 == 0 ? 21 : 20;
      const std::string name = fmt::format("photos/{0}/frame_{0}0.png", photos.size() + 1);
      photos.push_back({dir.write(name, plain_png(16, 8)),
                        {{16, 8, 20, fy, 8.25F, 4, lens},
                         {rotation_of_euler_degrees(numbers * 360), numbers * 5}}});
    }
  }

  /// The numbers of all lines.
  std::vector<double> trajectory() const {
    save_tum_trajectory(dir / "a.tum", photos);
    std::vector<double> numbers;
    for (LineReader in(dir / "a.tum"); in.next_line();) {
      while (!in.rest().empty()) numbers.push_back(in.number());
    }
    return numbers;
  }

  ScratchDir dir;
  std::vector<PosedPhoto> photos;
  std::vector<Vec3d> points{{1, 2, 3}, {0.1, -0.2, 1e-9}};
};

TEST_F(WrittenCameras, AreJsonUnlessTheNameIsAFoldersOrEndsInTum) {
  for (const char* name : {"a.json", "a.txt", "a", "a.tum.json"}) {
    EXPECT_EQ(camera_format_of(dir / name), CameraFormat::kTransforms) << name;
  }
  for (const char* name : {"photos", "a/", "a.json/", "a.tum/"}) {
    EXPECT_EQ(camera_format_of(dir / name), CameraFormat::kColmap) << name;
  }
  EXPECT_EQ(camera_format_of(dir / "a.TUM"), CameraFormat::kTum);
}

TEST_F(WrittenCameras, AColmapModelOpensWithTheSameRaysAndPoints) {
  for (const char* name : {"out/model/", "out/model"})
    save_colmap_model(dir / name, photos, points);
  const Scene scene = load_scene(dir / "out/model");
  EXPECT_EQ(scene.points, points);
  ASSERT_EQ(scene.frames.size(), photos.size());
  const auto corner_ray = [](const Camera& camera) {
    return camera.pose.rotation * unproject(camera.intrinsics, {1, 1}).as<double>();
  };
  for (std::size_t i = 0; i < photos.size(); ++i) {
    const Camera &read = scene.frames[i].camera, &written = photos[i].camera;
    EXPECT_LT(length(read.pose.position - written.pose.position), 1e-12);
    EXPECT_LT(length(corner_ray(read) - corner_ray(written)), 1e-6) << i;
  }
}

TEST_F(WrittenCameras, ColmapItselfReadsTheModel) {
  SKIP_WITHOUT_PROGRAM("colmap");
  save_colmap_model(dir / "text", photos, points);
  output_of({.program = "colmap",
             .arguments = {"model_converter", "--input_path", "text", "--output_path", "photos",
                           "--output_type", "BIN"},
             .folder = dir.path(),
             .environment = {"QT_QPA_PLATFORM=offscreen"}});
  const Scene scene = load_scene(dir / "photos");
  ASSERT_EQ(scene.frames.size(), photos.size());
  EXPECT_LT(length(scene.frames[2].camera.pose.position - photos[2].camera.pose.position), 1e-9);
}

TEST_F(WrittenCameras, ATrajectoryIsCameraToWorldInOpenCvsAxes) {
  photos.resize(2);
  photos[0].camera.pose = {{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {1, 2, 3}};
  photos[1].camera.pose = {{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {4, 5, 6}};
  const double half = std::sqrt(0.5);
  const std::vector<double> expected{10, 1, 2, 3, 0, 0, 0, 1, 20, 4, 5, 6, 0, 0, half, half};
  const std::vector<double> numbers = trajectory();
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(numbers.at(i), expected[i], 1e-12);
  photos[1].name = dir / "photos/no number.png";
  EXPECT_EQ(trajectory().at(8), 1);
}

TEST_F(WrittenCameras, WhatAFormatCannotStateIsRefusedBeforehand) {
  std::vector<Frame> frames(1);
  frames[0].camera.intrinsics.lens.model = LensModel::kFTheta;
  EXPECT_TRUE(fails_with("this ftheta lens", [&] { camera_files_at(dir / "model/", frames); }));
  EXPECT_EQ(camera_files_at(dir / "a.tum", frames).size(), 1);
  frames[0].camera.pose.rotation.x.x = -1;
  EXPECT_TRUE(fails_with("mirrored", [&] { camera_files_at(dir / "a.tum", frames); }));
  dir.write("model/cameras.bin", "");
  EXPECT_TRUE(fails_with("binary COLMAP model", [&] { camera_files_at(dir / "model", {}); }));
}

}  // namespace
}  // namespace hashlight::testing
