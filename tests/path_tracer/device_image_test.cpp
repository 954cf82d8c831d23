// Images that stay in the device's memory, against those that pass through the host.
#include <gtest/gtest.h>

#include "path_tracer/scenes.h"
#include "support/device_array.h"
#include "support/errors.h"

namespace hashlight::testing {
namespace {

/// On the GPU if there is one.
class DeviceImages : public ::testing::Test {
 protected:
  static float largest_gap(const std::vector<Texel>& a, const LinearImage& b) {
    float largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      largest = greater(largest, length(a[i].rgb - b.texels.at(i).rgb));
    }
    return largest;
  }

  void set_on_both(std::size_t index, const LinearImage& image) {
    DeviceArray texels(cuda, image.texels);
    tracer.set_texture_on_device(index, {image.width, image.height, texels.data()});
    twin.set_texture(index, image);
  }

  void expect_same_picture() {
    DeviceArray picture(cuda, ramp(16).texels);
    tracer.forward_on_device(room.camera, {16, 16, picture.data()});
    EXPECT_EQ(largest_gap(picture.read(), twin.forward(room.camera)), 0);
  }

  Showroom room;
  PathTracer tracer = room.tracer(), twin = room.tracer();
  bool cuda = tracer.device().backend == "cuda";
};

TEST_F(DeviceImages, TexturesSurviveWhateverFollows) {
  const LinearImage paint = noise_image(4, 4, 9, 0, 1);
  set_on_both(Showroom::kAlbedo, paint);
  expect_same_picture();
  // A texture of another size moves the others.
  set_on_both(Showroom::kFinish, noise_image(2, 3, 10, 0.3F, 1));
  set_on_both(Showroom::kEmission, noise_image(2, 2, 11, 0, 9));
  expect_same_picture();

  set_on_both(Showroom::kNormals, paint);
  const Material lamp{.emission = {1, 1, 1}, .emission_texture = {Showroom::kNormals}};
  tracer.set_material(Showroom::kMetal, lamp);
  twin.set_material(Showroom::kMetal, lamp);
  expect_same_picture();

  set_on_both(Showroom::kAlbedo, noise_image(4, 4, 12, 0, 1));
  EXPECT_EQ(largest_gap(tracer.scene().textures[0].texels, twin.scene().textures[0]), 0);
}

TEST_F(DeviceImages, GradientsAreTheSame) {
  DeviceArray pixels(cuda, ramp(16).texels), albedo(cuda, ramp(4).texels);
  std::vector<DeviceImage<Texel>> textures(4);
  textures[Showroom::kAlbedo] = {4, 4, albedo.data()};
  const SceneGradient here =
      tracer.backward_on_device(room.camera, {16, 16, pixels.data()}, textures);
  const SceneGradient there = twin.backward(room.camera, ramp(16));
  EXPECT_GT(length(mean_color(there.textures[Showroom::kAlbedo])), 0.1);
  EXPECT_LT(largest_gap(albedo.read(), there.textures[Showroom::kAlbedo]), 1e-3);
  EXPECT_LT(largest_gap(here.environment.texels, there.environment), 1e-3);
}

TEST_F(DeviceImages, BadOnesAreRefused) {
  LinearImage bad = ramp(4);
  bad.texels[5].rgb.y = NAN;
  DeviceArray texels(cuda, bad.texels);
  const DeviceImage<const Texel> image{4, 4, texels.data()};
  const Camera small = looking_at({}, {0, -3, 2}, 4);
  EXPECT_TRUE(fails_with("not finite", [&] { tracer.set_texture_on_device(0, image); }));
  EXPECT_TRUE(fails_with("no texture 4", [&] { tracer.set_texture_on_device(4, image); }));
  EXPECT_TRUE(fails_with("not finite", [&] { tracer.geometry_on_device(small, image); }));
  EXPECT_TRUE(fails_with("16x16", [&] {
    tracer.forward_on_device(room.camera, {4, 4, texels.data()});
  }));
  expect_same_picture();
}

TEST_F(DeviceImages, AListenerCancelsAnOperation) {
  tracer.set_progress([](std::string_view /*stage*/, double share) {
    if (share > 0) throw Error("enough");
  });
  const Camera small = looking_at({}, {0, -3, 2}, 4);
  EXPECT_TRUE(fails_with("enough", [&] { tracer.forward(small, {.samples_per_pixel = 1 << 24}); }));
  expect_same_picture();
}

}  // namespace
}  // namespace hashlight::testing
