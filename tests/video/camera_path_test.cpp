#include "hashlight/camera_path.h"

#include <nlohmann/json.hpp>

#include "camera/lens.h"
#include "core/json.h"
#include "math/random.h"
#include "math/rotation.h"
#include "scene/framing.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

using nlohmann::json;

double gap(const Keyframe& a, const Keyframe& b) {
  return length(a.pose.position - b.pose.position) + length(a.pose.rotation.x - b.pose.rotation.x) +
         length(a.pose.rotation.y - b.pose.rotation.y) +
         std::abs(a.field_of_view - b.field_of_view) + std::abs(a.aperture - b.aperture) +
         std::abs(a.focus_distance - b.focus_distance);
}

CameraPath random_path(std::uint32_t seed) {
  Random random(seed, 0);
  CameraPath path{.loop = seed % 2 == 1, .closing_seconds = 0.5 + random.uniform()};
  double time = 0;
  for (std::uint32_t i = 0; i < 2 + seed % 5; ++i) {
    const Vec3d axis = normalize(random.uniform3().as<double>() - 0.5);
    path.keys.push_back({{turn_about(axis, 6 * random.uniform()), random.uniform3().as<double>()},
                         10 + 100 * random.uniform(),
                         i % 2 == 0 ? 0 : random.uniform(),
                         0.1 + random.uniform(),
                         time});
    time += 0.2 + 2 * random.uniform();
  }
  return path;
}

TEST(PathCurve, MeetsEachKeyWithoutAJoltOrOvershoot) {
  constexpr double kMoment = 1e-6;
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    const CameraPath path = random_path(seed);
    for (const Keyframe& key : path.keys) {
      EXPECT_LT(gap(path.at(key.time), key), 1e-9);
      if (!path.loop && (&key == &path.keys.front() || &key == &path.keys.back())) continue;
      const Pose before = path.at(key.time - kMoment).pose,
                 after = path.at(key.time + kMoment).pose;
      EXPECT_LT(length(before.position + after.position - key.pose.position * 2) / kMoment, 1e-3);
      EXPECT_LT(length(before.rotation.z + after.rotation.z - key.pose.rotation.z * 2) / kMoment,
                1e-2);
    }
    for (int i = 0; i < 50; ++i) {
      const Keyframe key = path.at(path.seconds() * i / 50);
      EXPECT_GE(key.aperture, -1e-12);
      EXPECT_NEAR(key.field_of_view, 60, 50);
    }
    EXPECT_LT(gap(path.at(path.seconds() + 0.1), path.loop ? path.at(0.1) : path.keys.back()),
              1e-9);
  }
}

TEST(PathCurve, StandsStillBetweenEqualKeys) {
  CameraPath path = random_path(2);
  const double time = path.keys[2].time;
  path.keys[2] = path.keys[1];
  path.keys[2].time = time;
  EXPECT_LT(gap(path.at(0.7 * time + 0.3 * path.keys[1].time), path.keys[1]), 1e-9);
}

TEST(PathCurve, AnOrbitCirclesAtASteadyPaceAndKeepsLookingAtTheCentre) {
  const Vec3d center{1e6, 2, 3};
  const CameraPath path = orbit_path({{Mat3d{}, center + Vec3d{0, 0, 5}}}, center, {0, 2, 0}, 6);
  EXPECT_NEAR(path.seconds(), 6, 1e-9);
  for (int degrees = 0; degrees <= 360; degrees += 5) {
    const Pose pose = path.at(degrees / 60.0).pose;
    const Vec3d out{std::sin(degrees * kRadiansPerDegree), 0,
                    std::cos(degrees * kRadiansPerDegree)};
    EXPECT_LT(length(pose.position - center - out * 5), 0.03) << degrees;
    EXPECT_LT(length(pose.rotation.z - out), 0.003) << degrees;
  }
}

TEST(PathCamera, SpansTheKeysFieldOfView) {
  const Keyframe key{.field_of_view = 70};
  for (const LensModel lens : {LensModel::kPinhole, LensModel::kFisheye}) {
    const Vec3 top = unproject(camera_of(key, 60, 40, lens).intrinsics, {30, 0});
    EXPECT_NEAR(top.y, std::sin(35 * kRadiansPerDegree), 1e-5);
  }
  EXPECT_NEAR(unproject(camera_of(key, 60, 40, LensModel::kPanorama).intrinsics, {45, 20}).x, 1,
              1e-5);
}

class PathFile : public ::testing::Test {
 protected:
  CameraPath load(const json& content, const Scene* scene = nullptr) const {
    return load_camera_path(dir.write("path.json", content.dump()), framing, scene);
  }

  /// Keys at the identity pose of a dataset, with its x at 0, 6, 18 and 36.
  static json four_keys() {
    json keys;
    for (const double x : {0, 6, 18, 36}) {
      keys.push_back({{"R", {0.5, -0.5, 0.5, 0.5}},
                      {"T", {1.16, 1.49, 0.5 + 0.33 * x}},
                      {"fov", 40},
                      {"aperture_size", 0.033},
                      {"scale", 0.99},
                      {"slice", -0.33}});
    }
    return {{"path", keys}};
  }

  static double x_at(const CameraPath& path, double share) {
    return path.at(share * path.seconds()).pose.position.x;
  }

  ScratchDir dir;
  Framing framing = instant_ngp_framing(0.33, {0.5, 0.5, 0.5}, 1);
};

TEST_F(PathFile, InstantNgpsKeysComeIntoTheDatasetsFrame) {
  json file = four_keys();
  EXPECT_LT(gap(load(file).keys[1], {{Mat3d{}, {6, 2, 3}}, 40, 0.1, 2}), 1e-9);
  file["path"][1]["dof"] = 0.066;
  EXPECT_NEAR(load(file).keys[1].aperture, 0.2, 1e-9);
}

TEST_F(PathFile, SplineOrdersAreHonoured) {
  json file = four_keys();
  EXPECT_NEAR(x_at(load(file), 0), 1, 1e-9);  // Cubic by default, which misses even the ends.
  // A quarter of the way from the second key to the third.
  for (const auto& [order, x] : {std::pair{0, 6.0}, {1, 9.0}, {2, 4.6875}, {3, 9.4375}}) {
    file["spline_order"] = order;
    EXPECT_NEAR(x_at(load(file), 1.25 / 3), x, 1e-9) << order;
  }
  file["loop"] = true;
  EXPECT_NEAR(x_at(load(file), 0), 7, 1e-9);
}

TEST_F(PathFile, ATimestampEndsTheSegmentThatItsKeyStarts) {
  json file = four_keys();
  file["spline_order"] = 1;
  file["duration_seconds"] = 20;
  for (const auto& [key, stamp] : {std::pair{0, 1}, {1, 2}, {2, 10}, {3, 40}}) {
    file["path"][key]["timestamp"] = stamp;
  }
  EXPECT_NEAR(load(file).seconds(), 20, 1e-9);
  EXPECT_NEAR(x_at(load(file), 0.6), 27, 1e-9);
  file["loop"] = true;
  EXPECT_NEAR(x_at(load(file), 25.0 / 40), 18, 1e-9);
  file["path"][2]["timestamp"] = 2;
  EXPECT_NEAR(x_at(load(file), 0.75), 36, 1e-9);
}

TEST_F(PathFile, OnlyTheRatiosOfTimestampsCount) {
  json file = four_keys();
  for (int i = 0; i < 4; ++i) file["path"][i]["timestamp"] = (i + 1) * 0x1p-1070;
  EXPECT_EQ(load(file).seconds(), load(four_keys()).seconds());
}

TEST_F(PathFile, WhatIsSavedLoadsAsTheSamePath) {
  framing.rotation = turn_about(normalize(Vec3d{1, 2, 3}), 1);
  for (std::uint32_t seed = 0; seed < 30; ++seed) {
    CameraPath path = random_path(seed);
    path.curve = static_cast<PathCurve>(seed / 6);
    path.lens = seed % 3 == 0 ? LensModel::kPanorama : LensModel::kPinhole;
    save_camera_path(dir / "saved.json", path, framing);
    const CameraPath loaded = load_camera_path(dir / "saved.json", framing, nullptr);
    EXPECT_EQ(loaded.lens, path.lens);
    EXPECT_NEAR(loaded.seconds(), path.seconds(), 1e-9);
    for (int i = 0; i < 20; ++i) EXPECT_LT(gap(loaded.at(0.37 * i), path.at(0.37 * i)), 1e-6);
  }
  const json saved = read_json(dir / "saved.json");
  EXPECT_EQ(saved["spline_order"], 3);
  for (const char* key : {"R", "T", "fov", "scale", "slice", "aperture_size", "timestamp"}) {
    EXPECT_TRUE(saved["path"][0].contains(key)) << key;
  }
  EXPECT_TRUE(fails_with("no cameras", [&] { save_camera_path(dir / "saved.json", {}, framing); }));
}

TEST_F(PathFile, NerfstudiosFrameIsUndone) {
  // The cameras' up is y, their mean (10, 0, 0) and their reach 4.
  Scene scene;
  for (const double x : {6, 14}) scene.frames.push_back({.camera = {.pose = {{}, {x, 0, 0}}}});
  json file = json::parse(R"({"render_width": 64.0, "render_height": 32, "seconds": 2,
      "camera_path": [{"fov": 30, "camera_to_world": [1,0,0,1, 0,0,-1,0, 0,1,0,0.5, 0,0,0,1]}]})");
  const CameraPath path = load(file, &scene);
  EXPECT_LT(gap(path.at(0), {{Mat3d{}, {14, 2, 0}}, 30, 0, 4}), 1e-9);
  scene.keeps_orientation = true;
  EXPECT_LT(length(load(file, &scene).at(0).pose.position - Vec3d{14, 0, 2}), 1e-9);
  EXPECT_EQ(path.width, 64);
  EXPECT_EQ(path.seconds() * path.frames_per_second, 1);
  EXPECT_TRUE(fails_with("open the scene as well", [&] { load(file); }));
  file["camera_type"] = "vr180";
  EXPECT_TRUE(fails_with("camera_type: is \"vr180\"", [&] { load(file, &scene); }));
}

TEST_F(PathFile, AnyValueInAnyPlaceGivesAFinitePathOrAnError) {
  save_camera_path(dir / "saved.json", random_path(5), framing);
  const json intact = read_json(dir / "saved.json"), places = intact.flatten();
  int refused = 0;
  for (const auto& place : places.items()) {
    for (const json& value : {json(), json(0), json(-1), json(1e300), json("a"), json{1}}) {
      json file = intact;
      file[json::json_pointer(place.key())] = value;
      try {
        EXPECT_TRUE(std::isfinite(gap(load(file).at(1), {}))) << place.key();
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(PathFile, RealPathsLoad) {
  SKIP_WITHOUT_SHARED();
  const auto scenes = shared_dir() / "scenes";
  for (const char* name : {"base_cam.json", "base_cam_old.json"}) {
    const CameraPath path = load_camera_path(scenes / "camera-paths" / name, framing, nullptr);
    EXPECT_NEAR(path.at(1).field_of_view, 50.625, 1e-9);
    EXPECT_GT(path.keys[0].pose.rotation.y.z, 0.9) << "the camera is upright";
  }
  // This path circles the garden's table among the photos' cameras, and faces as they do.
  const Scene garden = load_scene(scenes / "garden", {.downscale = 16});
  const CameraPath path =
      load_camera_path(scenes / "garden/camera_paths/render-path.json", framing, &garden);
  EXPECT_NEAR(path.seconds(), 16, 1e-9);
  for (int second = 0; second < 16; ++second) {
    const Pose pose = path.at(second).pose;
    EXPECT_TRUE(std::ranges::any_of(garden.frames, [&](const Frame& frame) {
      const Pose& photo = frame.camera.pose;
      return length(photo.position - pose.position) < 1.5 &&
             dot(photo.rotation.z, pose.rotation.z) > 0.95;
    })) << second;
  }
}

}  // namespace
}  // namespace hashlight::testing
