#include "hashlight/mesh_model.h"

#include "image/srgb.h"
#include "path_tracer/scenes.h"
#include "support/renderable_contract.h"

namespace hashlight::testing {

/// The photo that the contract looks at, as unlit tiles before its camera.
struct MeshEngine {
  static std::unique_ptr<MeshModel> make(const std::shared_ptr<const Scene>& scene) {
    const Frame& frame = *held_out_frames(*scene).front();
    const Pose& pose = frame.camera.pose;
    const Pinhole camera(frame.camera.intrinsics, pose.rotation.as<float>(),
                         pose.position.as<float>());
    MeshScene tiles;
    for (int i = 0; i < camera.width * camera.height; ++i) {
      const auto [y, x] = std::div(i, camera.width);
      const Rgba pixel = frame.photo.at(x, y);
      if (pixel.alpha < 0.5F) continue;
      add_quad(tiles, {MaterialType::kUnlit, each(pixel.rgb, srgb_to_linear)},
               camera.position + camera.ray(x, y) * 2, camera.to_ray.x, -camera.to_ray.y);
    }
    return std::make_unique<MeshModel>(LoadedMesh{tiles});
  }
};
INSTANTIATE_TYPED_TEST_SUITE_P(Mesh, RenderableContract, MeshEngine);

namespace {

TEST(MeshModel, IsFramedAndLitUntilItIsToldOtherwise) {
  MeshScene scene{.origin = {1e6, 0, 0}, .up = {0, 1, 0}};
  add_ball(scene, {.albedo = {0.5F, 0.5F, 0.5F}}, {3, 4, 5}, 20);
  MeshModel model({scene});
  EXPECT_LT(length(model.framing().to_model({1e6 + 3, 4, 5}) - 0.5), 1e-6);
  const Camera camera = pinhole_view(model.home_view(), 9, 9);
  const RenderOptions options{.samples_per_pixel = 1024};
  Picture picture = model.render(camera, options);
  EXPECT_NEAR(picture.pixels[40].rgb.x, linear_to_srgb(0.5F), 0.02);
  EXPECT_EQ(picture.pixels[4].alpha, 0);

  model.set_environment(LinearImage::filled(1, 1, {0.25F, 0, 0}));
  model.show_environment(true);
  picture = model.render(camera, {.samples_per_pixel = 1024, .exposure = 1});
  EXPECT_NEAR(picture.pixels[40].rgb.x, linear_to_srgb(0.25F), 0.02);
  EXPECT_NEAR(picture.pixels[4].rgb.x, linear_to_srgb(0.5F), 1e-4);
  EXPECT_NEAR(picture.pixels[4].alpha, 1, 1e-5);
  EXPECT_EQ(model.render(camera, {.mode = RenderMode::kNormals}).pixels[40].alpha, 1);
  EXPECT_TRUE(
      fails_with("only a field", [&] { model.render(camera, {.mode = RenderMode::kSlice}); }));
}

TEST(MeshModel, WhatIsCroppedAwayNeitherShinesNorShades) {
  MeshScene scene;
  add_floor(scene, {.albedo = {0.5F, 0.5F, 0.5F}}, 1);
  add_floor(scene, {.emission = {9, 9, 9}}, 5, 2);
  MeshModel model({scene});
  model.set_crop(CropBox{{}, {3, 3, 1}});
  const Picture picture = model.render(looking_at({}, {0, 0, 3}, 1), {.samples_per_pixel = 4096});
  EXPECT_NEAR(picture.pixels[0].rgb.x, linear_to_srgb(0.5F), 0.01);
}

TEST(MeshModel, AnApertureBlursOnlyWhatIsOutOfFocus) {
  MeshScene scene;
  add_floor(scene, {}, 0.1F);
  MeshModel model({scene});
  const auto alpha = [&](float focus) {
    const RenderOptions options{.samples_per_pixel = 256, .aperture = 1, .focus_distance = focus};
    return model.render(looking_at({}, {0, 0, 2}, 1), options).pixels[0].alpha;
  };
  EXPECT_NEAR(alpha(2), 1, 1e-5);
  EXPECT_LT(alpha(4), 0.15);
}

}  // namespace
}  // namespace hashlight::testing
