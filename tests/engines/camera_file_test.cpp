#include "hashlight/camera_file.h"

#include <nlohmann/json.hpp>

#include "core/json.h"
#include "engines/nerf_engine.h"
#include "nerf/snapshot/snapshot.h"
#include "support/engine_contract.h"

namespace hashlight::testing {
namespace {

class SavedCameras : public ::testing::Test {
 protected:
  SavedCameras() {
    std::filesystem::copy(demo_dir(), dir / "demo", std::filesystem::copy_options::recursive);
  }

  std::shared_ptr<Scene> load(const std::string& name, int downscale = 7) const {
    return std::make_shared<Scene>(load_scene(dir / name, {.downscale = downscale}));
  }

  void expect_round_trip(const nlohmann::json& keys) const {
    nlohmann::json root = read_json(dir / "demo/transforms_train.json");
    root["frames"].erase(root["frames"].begin() + 4, root["frames"].end());
    root["frames"][0]["mask_path"] = "test/r_0.png";
    root["frames"][1]["depth_path"] = "test/r_1.png";
    root.merge_patch(keys);
    dir.write("demo/given.json", root.dump());
    const auto small = load("demo/given.json");
    save_cameras(dir / "saved.json", *small, *NerfEngine::make(small));
    const auto full = load("demo/given.json", 1);
    // Smaller silhouettes and depth maps may have placed it a little differently.
    full->framing = small->framing;
    full->subject_distance = small->subject_distance;
    expect_same(*load("saved.json", 1), *full);
  }

  static void expect_same(const Scene& saved, const Scene& given) {
    const auto placing = [](const Scene& of) {
      const Framing& f = of.framing;
      return std::tuple(f.extent, f.scale, f.offset, f.rotation.x, of.subject_distance, of.points);
    };
    EXPECT_TRUE(placing(saved) == placing(given));
    EXPECT_LT(length(saved.framing.up - given.framing.up), 1e-12);
    const CropBox a = saved.crop.value_or(CropBox{}), b = given.crop.value_or(CropBox{});
    EXPECT_LT(length(a.center - b.center) + length(a.size - b.size), 1e-9);
    ASSERT_EQ(saved.frames.size(), given.frames.size());
    for (std::size_t i = 0; i < saved.frames.size(); ++i) {
      expect_same(saved.frames[i].camera, given.frames[i].camera);
      EXPECT_TRUE(saved.frames[i].photo.bytes == given.frames[i].photo.bytes);
      EXPECT_TRUE(saved.frames[i].depth.depths == given.frames[i].depth.depths);
    }
  }

  static void expect_same(const Camera& a, const Camera& b) {
    EXPECT_LT(length(a.pose.position - b.pose.position), 1e-12);
    EXPECT_LT(length(a.pose.rotation.z - b.pose.rotation.z), 1e-12);
    EXPECT_FLOAT_EQ(a.intrinsics.fy, b.intrinsics.fy);
    EXPECT_FLOAT_EQ(a.intrinsics.cy, b.intrinsics.cy);
    EXPECT_EQ(a.intrinsics.lens.k1, b.intrinsics.lens.k1);
  }

  ScratchDir dir;
};

TEST_F(SavedCameras, OpenAsTheSameSceneAtFullSize) {
  expect_round_trip({{"aabb_scale", 4},
                     {"up", {1, 2, 3}},
                     {"render_aabb", {0.1, 0.2, 0.3, 0.9, 0.7, 0.6}},
                     {"integer_depth_scale", 0.02},
                     {"sharpen", 0.5},
                     {"subject_distance", 2},
                     {"sparse_points", {1, 2, 3, 4, 5, 6.1}}});
  EXPECT_EQ(load("saved.json")->points.size(), 2U);
  expect_round_trip({{"from_mitsuba", true}});
  expect_round_trip({{"aabb_scale", nullptr}, {"is_fisheye", true}, {"fisheye_crop_radius", 50}});
}

TEST_F(SavedCameras, AreCorrectedOnce) {
  const auto given = load("demo/transforms_train.json");
  const auto model = NerfEngine::make(
      given, {"training.refine_poses=true", "training.refine_lens=true", "training.refine_from=0"});
  train_for(*model, 30);
  model->save_snapshot(dir / "new.hlight");
  save_cameras(dir / "demo/refined.json", *given, *model);
  Model as_released = load_snapshot(dir / "new.hlight");
  as_released.info.given_cameras.clear();
  save_snapshot(dir / "old.hlight", as_released);

  const Camera expected = model->refined(given->frames[3].camera);
  EXPECT_GT(length(expected.pose.position - given->frames[3].camera.pose.position), 1e-5);
  for (const char* snapshot : {"new.hlight", "old.hlight"}) {
    for (const auto& scene : {given, load("demo/refined.json")}) {
      expect_same(NerfEngine::open(dir / snapshot, scene)->refined(scene->frames[3].camera),
                  expected);
    }
    const auto larger = load("demo/transforms_train.json", 3);
    const Camera resized =
        NerfEngine::open(dir / snapshot, larger)->refined(larger->frames[3].camera);
    EXPECT_EQ(resized.intrinsics.lens.k1, expected.intrinsics.lens.k1);
  }
}

}  // namespace
}  // namespace hashlight::testing
