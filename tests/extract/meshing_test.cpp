// Exports of trained models through the public API, on the GPU if there is one.
#include "hashlight/meshing.h"

#include <algorithm>
#include <cstring>

#include "camera/lens.h"
#include "core/file.h"
#include "hashlight/cleanup.h"
#include "hashlight/evaluation.h"
#include "image/metrics.h"
#include "shapes.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

using testing::fails_with;

/// The share of the vertices that a photo shows on its subject.
double share_in_silhouette(const Mesh& mesh, const Frame& frame) {
  const Camera& camera = frame.camera;
  const auto is_inside = [&](Vec3d position) {
    const Vec3d local = transpose(camera.pose.rotation) * (position - camera.pose.position);
    const Vec2 pixel = project(camera.intrinsics, local.as<float>());
    const auto x = static_cast<int>(std::floor(pixel.x));
    const auto y = static_cast<int>(std::floor(pixel.y));
    // What is outside the photo cannot be told.
    return x < 0 || y < 0 || x >= frame.photo.width || y >= frame.photo.height ||
           frame.photo.at(x, y).alpha > 0;
  };
  return 1.0 * std::ranges::count_if(mesh.positions, is_inside) / mesh.positions.size();
}

/// Training takes most of the time, so one test goes through all exports.
class DemoExports : public ::testing::Test {
 protected:
  DemoExports() {
    testbed.set_budget({.steps = 250});
    while (testbed.train(1)) {
    }
  }

  void expect_like_the_photos(const Mesh& mesh) const {
    for (const Frame* frame : held_out_frames(*scene)) {
      EXPECT_GT(score(draw_mesh(mesh, frame->camera), frame->photo, {}).psnr, 19);
      EXPECT_GT(share_in_silhouette(mesh, *frame), 0.9);
    }
  }

  void check_meshes() {
    const Mesh textured = make_mesh(testbed, scene.get(), {surface, 5000, 256});
    EXPECT_LE(textured.faces.size(), 5000U);
    EXPECT_EQ(textured.uvs.size(), textured.positions.size());
    expect_like_the_photos(textured);
    expect_like_the_photos(make_mesh(testbed, nullptr, {surface, 0, 0}));

    SurfaceOptions by_density = surface;
    by_density.density_threshold = kUsualDensityThreshold;
    expect_like_the_photos(make_mesh(testbed, scene.get(), {by_density, 0, 0}));
    by_density.density_threshold = 15;
    EXPECT_TRUE(fails_with("lower the", [&] { make_mesh(testbed, scene.get(), {by_density}); }));
  }

  void check_the_closed_subject() {
    SurfaceOptions alone = surface;
    alone.isolate = alone.watertight = true;
    const Mesh mesh = make_mesh(testbed, scene.get(), {alone, 5000, 0});
    EXPECT_TRUE(testing::is_closed_manifold({{}, mesh.faces}));
    expect_like_the_photos(mesh);
  }

  void check_points_of_the_sea() {
    const CropBox patch{{-0.85, -0.2, -0.58}, {0.2, 0.2, 0.3}};
    testbed.set_crop(patch);
    const Mesh sea = make_points(testbed, scene.get(), {{.resolution = 16, .views = 24}, 50});
    testbed.set_crop({});
    ASSERT_EQ(sea.positions.size(), 50U);
    EXPECT_TRUE(sea.faces.empty());
    int blueness = 0;
    for (std::size_t i = 0; i < sea.positions.size(); ++i) {
      EXPECT_TRUE(patch.contains(sea.positions[i]));
      EXPECT_NEAR(length(sea.normals[i]), 1, 1e-4);
      blueness += sea.colors[i][2] - sea.colors[i][0];
    }
    EXPECT_GT(blueness, 50 * 30);
  }

  void check_volumes() {
    const VolumeLayout layout = save_volume(testbed, folder / "v.raw", 32);
    const std::vector<std::uint8_t> raw = read_file(folder / "v.raw");
    std::vector<float> densities(std::size_t{32} * 32 * 32);
    ASSERT_EQ(raw.size(), densities.size() * sizeof(float));
    std::memcpy(densities.data(), raw.data(), raw.size());
    const auto densest = static_cast<int>(std::ranges::max_element(densities) - densities.begin());
    const Vector3<int> at{densest % 32, densest / 32 % 32, densest / 1024};
    const Vec3d place = layout.first + layout.steps * at.as<double>();
    const double expected = testbed.densities(std::vector{place})[0] * testbed.framing().scale;
    EXPECT_GT(expected, 10);
    EXPECT_NEAR(densities[densest] / expected, 1, 0.02);

    save_volume(testbed, folder / "v.nrrd", 32);
    const std::vector<std::uint8_t> nrrd = read_file(folder / "v.nrrd");
    EXPECT_EQ(std::string(nrrd.begin(), nrrd.begin() + 8), "NRRD0004");
    EXPECT_TRUE(std::equal(raw.rbegin(), raw.rend(), nrrd.rbegin()));
    save_volume(testbed, folder / "s.png", 32);
    const std::string slice = std::to_string(10000 + at.z).substr(1);
    EXPECT_GT(load_photo(folder / ("s_" + slice + ".png")).at(at.x, at.y).rgb.x, 0.5);
  }

  void check_cancelling() {
    struct Cancelled {};
    const OnProgress cancel = [](std::string_view stage, double share) {
      if (stage == "rendering depth" && share > 0.2) throw Cancelled{};
    };
    EXPECT_THROW(make_mesh(testbed, scene.get(), {surface}, cancel), Cancelled);
  }

  void check_erasing() {
    const auto top = [&] {
      const Mesh mesh = make_mesh(testbed, scene.get(), {surface, 0, 0});
      return std::ranges::max(mesh.positions, {}, &Vec3d::z).z;
    };
    EXPECT_GT(top(), 0.8);
    testbed.erase(cells_in_ball(testbed, {-0.27, 0.16, 1}, 0.6));  // The lighthouse's lantern.
    EXPECT_LT(top(), 0.6);
  }

  testing::ScratchDir folder;
  std::shared_ptr<const Scene> scene =
      std::make_shared<Scene>(load_scene(testing::demo_dir(), {.downscale = 4}));
  Testbed testbed{{.scene = scene, .network = "cpu"}};
  SurfaceOptions surface{.resolution = 64, .views = 16};
};

TEST_F(DemoExports, ShowTheScene) {
  check_meshes();
  check_the_closed_subject();
  check_points_of_the_sea();
  check_volumes();
  check_cancelling();
  check_erasing();
}

TEST(Meshing, RefusesWhatItCannotDo) {
  Testbed untrained(
      {.scene = std::make_shared<Scene>(load_scene(testing::demo_dir(), {.downscale = 16})),
       .network = "cpu"});
  EXPECT_TRUE(fails_with("no surface", [&] { make_mesh(untrained, nullptr); }));
  EXPECT_TRUE(fails_with("to 2048", [&] { make_points(untrained, nullptr, {{4096}}); }));
  EXPECT_TRUE(fails_with("texture", [&] { make_mesh(untrained, nullptr, {.texture_size = 3}); }));
  EXPECT_TRUE(fails_with(".nrrd, .raw or .png", [&] { save_volume(untrained, "v.vdb", 32); }));
}

TEST(Meshing, TheReferenceLegoLiesInItsSilhouettes) {
  SKIP_WITHOUT_SHARED();
  Testbed testbed({.snapshot = testing::shared_dir() / "reference/lego/model.ingp"});
  const Mesh mesh = make_mesh(testbed, nullptr, {{.resolution = 160, .views = 16}, 0, 0});
  const Scene scene = load_scene(testing::shared_dir() / "scenes/lego/transforms_test.json");
  for (const Frame& frame : scene.frames) EXPECT_GT(share_in_silhouette(mesh, frame), 0.95);
}

}  // namespace
}  // namespace hashlight
