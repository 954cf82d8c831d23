// From a video to cameras, with the real ffmpeg and COLMAP.
#include <fmt/format.h>

#include <algorithm>

#include "camera/lens.h"
#include "core/file.h"
#include "hashlight/capture.h"
#include "math/random.h"
#include "math/rotation.h"
#include "math/scalar.h"
#include "reconstruct/panorama.h"
#include "support/encode.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

constexpr int kWidth = 320, kHeight = 240, kFrames = 21;
constexpr Intrinsics kCamera{
    kWidth, kHeight, 300, 300, kWidth / 2.0F, kHeight / 2.0F, {LensModel::kOpenCv, -0.2F}};

/// Smooth noise with cells of side 1.
float mottle(float u, float v) {
  const auto corner = [&](int right, int down) {
    return Random(static_cast<int>(u + 999) + right, static_cast<int>(v + 999) + down).uniform();
  };
  const float across = u - std::floor(u), down = v - std::floor(v);
  return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
             down);
}

float angle_of(int frame) { return 0.4F + 0.04F * static_cast<float>(frame); }

/// The corner of a mottled room, from a camera that walks an arc around it. Two frames in three are
/// smeared.
Picture room_picture(int frame) {
  const Vec3 back = normalize(Vec3{std::cos(angle_of(frame)), std::sin(angle_of(frame)), 0.4F});
  const Vec3 right = normalize(cross(Vec3{0, 0, 1}, back)), up = cross(back, right);
  const Vec3 eye = back * 4 + Vec3{0.5F, 0.5F, 0.5F};
  const auto shade = [&](float x, float y) {
    const Vec3 way = Mat3{right, up, back} * unproject(kCamera, {x, y});
    const auto reach = [](float from, float step) { return step < 0 ? -from / step : 1e9F; };
    const Vec3 hit =
        eye + way * std::min({reach(eye.x, way.x), reach(eye.y, way.y), reach(eye.z, way.z)});
    return mottle(12 * (hit.x - hit.y), 12 * hit.z - 7 * (hit.x + hit.y));
  };
  const float smear = frame % 3 == 1 ? 0 : 1.5F;
  Picture picture{kWidth, kHeight, {}};
  for (int i = 0; i < kWidth * kHeight; ++i) {
    const int row = i / kWidth;
    const float x = static_cast<float>(i % kWidth) + 0.5F, y = static_cast<float>(row) + 0.5F;
    const float grey = (shade(x - smear, y - smear) + shade(x + smear, y + smear)) / 2;
    picture.pixels.push_back({{grey, grey, grey}, 1});
  }
  return picture;
}

TEST(RealColmap, AVideoBesideAnImagesFolderGetsTheCamerasThatFilmedIt) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  SKIP_WITHOUT_PROGRAM("colmap");
  const ScratchDir dir;
  for (int i = 0; i < kFrames; ++i) save_png(dir / fmt::format("{}.png", i), room_picture(i), {});
  const fs::path precious = dir.write("-a: 100%d/images/1.jpg", "precious");
  const fs::path video = dir / "-a: 100%d" / "-it's \"$1\": %d.mp4";
  output_of({"ffmpeg",
             {"-i", "%d.png", "-crf", "12", "-pix_fmt", "yuv420p", ffmpeg_file(video)},
             dir.path()});
  const CaptureOptions capture{.video_frames = kFrames / 3, .cache = dir / "cache: %d"};
  const Scene scene = open_scene(video, {}, capture);

  ASSERT_EQ(scene.frames.size(), kFrames / 3);
  const auto number_of = [](const Frame& frame) { return std::stoi(frame.image.substr(6)); };
  const Frame &first = scene.frames.front(), &last = scene.frames.back();
  const auto chord = [&](const Frame& to) {
    return std::sin((angle_of(number_of(to)) - angle_of(number_of(first))) / 2);
  };
  const auto distance = [&](const Frame& to) {
    return length(to.camera.pose.position - first.camera.pose.position);
  };
  for (const Frame& frame : scene.frames) {
    EXPECT_EQ(number_of(frame) % 3, 1) << "is sharp";
    EXPECT_TRUE(fs::exists(scene.photo_folder / frame.image));
    EXPECT_NEAR(distance(frame) / distance(last), chord(frame) / chord(last), 0.02);
  }
  EXPECT_NEAR(first.camera.intrinsics.fx, kCamera.fx, 0.05 * kCamera.fx);
  EXPECT_NEAR(first.camera.intrinsics.lens.k1, kCamera.lens.k1, 0.05);
  EXPECT_EQ(read_file(precious).size(), 8);
  EXPECT_EQ(std::distance(fs::recursive_directory_iterator(video.parent_path()), {}), 3);

  fs::resize_file(video, 2000);
  EXPECT_TRUE(fails_with("%d.mp4: the video is damaged", [&] { open_scene(video, {}, capture); }));
}

/// The inside of a mottled cube of side 4.
Picture cube_panorama(const Pose& pose) {
  const Intrinsics sphere = panorama_intrinsics(512, 256);
  const Vec3 eye = pose.position.as<float>();
  Picture picture{sphere.width, sphere.height, {}};
  for (int y = 0; y < sphere.height; ++y) {
    for (int x = 0; x < sphere.width; ++x) {
      const Vec2 pixel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
      const Vec3 way = pose.rotation.as<float>() * unproject(sphere, pixel);
      const auto reach = [](float from, float step) {
        return (std::copysign(2.0F, step) - from) / step;
      };
      const Vec3 hit =
          eye + way * std::min({reach(eye.x, way.x), reach(eye.y, way.y), reach(eye.z, way.z)});
      const float grey = mottle(7 * hit.x + 5 * hit.z, 7 * hit.y + 5 * hit.z);
      picture.pixels.push_back({{grey, grey, grey}, 1});
    }
  }
  return picture;
}

TEST(RealColmap, PanoramasAreKnownByTheirEdgesAndPosedAsSuch) {
  SKIP_WITHOUT_PROGRAM("colmap");
  const ScratchDir dir;
  std::filesystem::create_directory(dir / "photos");
  std::vector<Pose> poses;
  for (int i = 0; i < 5; ++i) {
    poses.push_back({turn_about({0, 1, 0}, 0.6 * i), {0.5 * std::cos(i), 0, 0.5 * std::sin(i)}});
    save_png(dir / fmt::format("photos/{}.png", i), cube_panorama(poses.back()), {});
  }
  std::string told;
  const Scene scene =
      open_scene(dir / "photos", {},
                 {.cache = dir / "cache", .on_note = [&](std::string_view note) { told = note; }});
  EXPECT_NE(told.find("360°"), std::string::npos);
  ASSERT_EQ(scene.frames.size(), poses.size());
  const Pose& first = scene.frames[0].camera.pose;
  const Mat3d to_truth = poses[0].rotation * transpose(first.rotation);
  for (std::size_t i = 1; i < poses.size(); ++i) {
    const auto& [lens, pose, motion] = scene.frames[i].camera;
    EXPECT_EQ(lens.lens.model, LensModel::kPanorama);
    EXPECT_LT(length(to_truth * pose.rotation.z - poses[i].rotation.z), 0.01);
    EXPECT_LT(length(normalize(to_truth * (pose.position - first.position)) -
                     normalize(poses[i].position - poses[0].position)),
              0.03);
  }
}

TEST(Panoramas, OrdinaryPicturesOfThatShapeAreNotTakenForThem) {
  const ScratchDir dir;
  Picture wide = room_picture(1);
  wide.pixels.resize(std::size_t{kWidth} * (wide.height = kWidth / 2));
  save_png(dir / "room.png", wide, {});
  EXPECT_FALSE(is_panorama(dir / "room.png"));
  const std::string plain = plain_png(64, 32);
  EXPECT_FALSE(is_panorama(dir.write("backdrop.png", plain)));
  EXPECT_TRUE(
      is_panorama(dir.write("tagged.png", plain + "<GPano:ProjectionType>equirectangular<")));
}

}  // namespace
}  // namespace hashlight::testing
