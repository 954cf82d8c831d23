// The tests that every `Renderable` must pass; see engine_contract.h.
#pragma once

#include <cmath>

#include "camera/pinhole.h"
#include "hashlight/video.h"
#include "support/engine_contract.h"

namespace hashlight::testing {

template <typename Engine>
class RenderableContract : public EngineContract<Engine> {};
TYPED_TEST_SUITE_P(RenderableContract);

TYPED_TEST_P(RenderableContract, RendersRepeatablePremultipliedPictures) {
  const std::unique_ptr<Renderable> model = this->ready_model();
  const Camera camera = pinhole_view(model->home_view(), 21, 13);
  const Picture picture = model->render(camera);
  EXPECT_EQ(picture.width, 21);
  EXPECT_EQ(picture.height, 13);
  ASSERT_EQ(picture.pixels.size(), 21U * 13);
  for (const auto& [rgb, alpha] : picture.pixels) {
    EXPECT_TRUE(alpha >= 0 && alpha <= 1.001F) << alpha;
    EXPECT_TRUE(rgb.x >= 0 && rgb.y >= 0 && rgb.z >= 0 && std::isfinite(length(rgb)));
    EXPECT_TRUE(alpha > 0 || rgb == Vec3{});
  }
  EXPECT_LT(largest_difference(model->render(camera), picture), 1e-3);
  EXPECT_GT(model->time_frame(camera, {}).samples, 0);
}

TYPED_TEST_P(RenderableContract, DepthsPointsAndNormalsAgreeInTheDatasetsFrame) {
  const std::unique_ptr<Renderable> model = this->ready_model();
  const Camera& camera = this->frame.camera;
  const SurfaceMap surface = model->render_surface(camera);
  const DepthMap depth = model->render_depth(camera);
  const Pinhole pinhole(camera.intrinsics, camera.pose.rotation.as<float>(),
                        camera.pose.position.as<float>());
  ASSERT_EQ(surface.depths.size(), depth.depths.size());
  int hits = 0, agreeing = 0;
  for (std::size_t i = 0; i < surface.depths.size(); ++i) {
    if (surface.depths[i] == 0) continue;
    ++hits;
    agreeing += std::abs(depth.depths[i] / surface.depths[i] - 1) < 0.05F ? 1 : 0;
    const Vec3 seen = pinhole.project(surface.points[i].as<float>());
    EXPECT_EQ(pinhole.pixel_at(seen), static_cast<int>(i));
    EXPECT_NEAR(seen.z, surface.depths[i], 1e-3);
    EXPECT_TRUE(model->bounds().contains(surface.points[i]));
    EXPECT_NEAR(length(surface.normals[i]), 1, 1e-3);
    EXPECT_GE(dot(surface.normals[i], pinhole.position - surface.points[i].as<float>()), 0);
  }
  EXPECT_GT(hits, 10);
  EXPECT_GT(agreeing, 0.8 * hits);
}

TYPED_TEST_P(RenderableContract, TheCropBoxHidesWhatIsOutsideUntilItIsLifted) {
  const std::unique_ptr<Renderable> model = this->ready_model();
  const Picture whole = model->render(this->frame.camera);
  model->set_crop(CropBox{.center = {100, 100, 100}});
  EXPECT_TRUE(model->crop().has_value());
  for (const Rgba& pixel : model->render(this->frame.camera).pixels) EXPECT_EQ(pixel.alpha, 0);
  model->set_crop({});
  EXPECT_LT(largest_difference(model->render(this->frame.camera), whole), 1e-3);
}

TYPED_TEST_P(RenderableContract, CanBeScoredAndFilmed) {
  const std::unique_ptr<Renderable> model = this->ready_model();
  const View view{this->frame.image, this->frame.camera, &this->frame.photo, this->dir / "a.png"};
  EXPECT_GT(evaluate(*model, {&view, 1}, {}).mean.psnr, 16);
  EXPECT_EQ(load_photo(view.screenshot).width, this->frame.photo.width);
  const CameraPath path = orbit_path({view.camera.pose}, {}, model->framing().up, 1);
  const VideoOptions options{.width = 8, .height = 6, .frames_per_second = 2};
  EXPECT_EQ(render_video(*model, path, this->dir / "f.png", options), 2);
  EXPECT_EQ(load_photo(this->dir / "f_0001.png").width, 8);
}

TYPED_TEST_P(RenderableContract, RefusesWhatMakesNoPicture) {
  const std::unique_ptr<Renderable> model = TypeParam::make(this->scene);
  const auto refuses = [&](std::string_view cause, const auto& spoil) {
    Camera camera = this->frame.camera;
    spoil(camera);
    EXPECT_TRUE(fails_with(cause, [&] { model->render(camera); }));
    EXPECT_TRUE(fails_with(cause, [&] { model->render_surface(camera); }));
    EXPECT_TRUE(fails_with(cause, [&] { model->render_depth(camera); }));
  };
  refuses("each side", [](Camera& camera) { camera.intrinsics.width = 0; });
  refuses("each side", [](Camera& camera) { camera.intrinsics.height = kMaxPictureSide + 1; });
  refuses("focal length", [](Camera& camera) { camera.intrinsics.fx = 0; });
  refuses("lens model", [](Camera& camera) { camera.intrinsics.lens.model = LensModel{99}; });
  refuses("principal point", [](Camera& camera) { camera.intrinsics.cy = NAN; });
  refuses("rotation", [](Camera& camera) { camera.pose.rotation.x = {}; });
  refuses("position", [](Camera& camera) { camera.pose.position.x = NAN; });
  refuses("shutter", [](Camera& camera) { camera.motion = Motion{camera.pose, {NAN}}; });
  const Camera& camera = this->frame.camera;
  EXPECT_TRUE(fails_with("samples", [&] { model->render(camera, {.samples_per_pixel = 0}); }));
  EXPECT_TRUE(fails_with("not finite", [&] { model->render(camera, {.aperture = NAN}); }));
  EXPECT_TRUE(fails_with("crop box", [&] { model->set_crop(CropBox{.size = {1, NAN, 1}}); }));
  EXPECT_TRUE(fails_with("no views", [&] { time_frames(*model, {}, {}); }));
}

REGISTER_TYPED_TEST_SUITE_P(RenderableContract, RendersRepeatablePremultipliedPictures,
                            DepthsPointsAndNormalsAgreeInTheDatasetsFrame,
                            TheCropBoxHidesWhatIsOutsideUntilItIsLifted, CanBeScoredAndFilmed,
                            RefusesWhatMakesNoPicture);

}  // namespace hashlight::testing
