// The gradients of materials and light, against central differences of the forward pass.
#include <gtest/gtest.h>

#include "path_tracer/scenes.h"

namespace hashlight::testing {
namespace {

class Backward : public ::testing::Test {
 protected:
  /// Whether `claimed` is the loss's slope as `change(amount)` varies the scene. The slope must be
  /// well away from 0, so that a gradient without its term fails.
  ::testing::AssertionResult is_slope(double claimed, float step,
                                      const std::function<void(float)>& change) {
    const auto loss = [&](float amount) {
      change(amount);
      return inner_product(weights, tracer.forward(room.camera, options));
    };
    const double slope = (loss(step) - loss(-step)) / (2 * step);
    change(0);
    RecordProperty("error_" + std::to_string(++checks), std::to_string(claimed / slope - 1));
    if (std::abs(slope) > 0.05 && std::abs(claimed / slope - 1) < 0.02) {
      return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << claimed << " is claimed, and the slope is " << slope;
  }

  /// Varies every texel by another amount, in the channels of `mask`.
  ::testing::AssertionResult is_gradient_of(const LinearImage& image, const LinearImage& gradient,
                                            Vec3 mask, float step,
                                            const std::function<void(LinearImage)>& set) {
    LinearImage way = noise_image(image.width, image.height, 8, 0, 1);
    for (Texel& texel : way.texels) texel.rgb = texel.rgb * mask;
    return is_slope(inner_product(way, gradient), step, [&](float amount) {
      LinearImage changed = image;
      for (std::size_t i = 0; i < way.texels.size(); ++i) {
        changed.texels[i].rgb += way.texels[i].rgb * amount;
      }
      set(changed);
    });
  }

  ::testing::AssertionResult texture_agrees(int index, Vec3 mask, float step) {
    return is_gradient_of(room.scene.textures[index], gradient().textures[index], mask, step,
                          [&](LinearImage image) { tracer.set_texture(index, std::move(image)); });
  }

  std::function<void(float)> varying(int index, void (*change)(Material&, float)) {
    return [this, index, change](float amount) {
      Material material = room.scene.materials[index];
      change(material, amount);
      tracer.set_material(index, material);
    };
  }

  /// Leaves one ball, which nearly fills the picture.
  void show_only(const Material& material) {
    room.scene = {.textures = room.scene.textures};
    add_ball(room.scene, material, {0, 0, 0.3F}, 1.3F);
    tracer = room.tracer();
    options = {.samples_per_pixel = 1024, .bounces = 2, .show_environment = false};
  }

  SceneGradient gradient() { return tracer.backward(room.camera, weights, options); }

  Showroom room;
  PathTracer tracer = room.tracer();
  LinearImage weights = ramp(16);
  TraceOptions options{.samples_per_pixel = 64};
  int checks = 0;
};

TEST_F(Backward, AlbedoTexelsUnderEachStrategy) {
  for (const Strategy strategy : {Strategy::kLights, Strategy::kBsdf, Strategy::kMis}) {
    options.strategy = strategy;
    EXPECT_TRUE(texture_agrees(Showroom::kAlbedo, {1, 1, 1}, 0.02F));
  }
}

TEST_F(Backward, TheAlbedoOfEachKindOfMaterial) {
  const SceneGradient all = gradient();
  for (int index = Showroom::kMetal; index <= Showroom::kGlass; ++index) {
    EXPECT_TRUE(is_slope(all.materials[index].albedo.y, 0.02F,
                         varying(index, [](Material& m, float amount) { m.albedo.y += amount; })))
        << index;
  }
}

TEST_F(Backward, ABlackAlbedoAndADarkEmitterHaveGradientsToo) {
  show_only({.albedo = {}});
  options.samples_per_pixel = 16;
  const MaterialGradient dark = gradient().materials[0];
  EXPECT_TRUE(is_slope(dark.albedo.x / 2, 0.02F, varying(0, [](Material& m, float amount) {
                         m.albedo.x = greater(amount, 0.0F);
                       })));
  EXPECT_TRUE(is_slope(dark.emission.x / 2, 0.02F, varying(0, [](Material& m, float amount) {
                         m.emission.x = amount > 0 ? amount : 0;
                       })));
}

TEST_F(Backward, EmissionTexels) {
  EXPECT_TRUE(texture_agrees(Showroom::kEmission, {1, 1, 1}, 0.2F));
}

TEST_F(Backward, EnvironmentTexels) {
  options.samples_per_pixel = 256;
  const LinearImage sky = noise_image(8, 4, 6, 0.5F, 1);
  tracer.set_environment(sky);
  EXPECT_TRUE(is_gradient_of(sky, gradient().environment, {1, 1, 1}, 0.45F,
                             [&](LinearImage map) { tracer.set_environment(std::move(map)); }));
}

TEST_F(Backward, TheMediumsAbsorption) {
  tracer.set_medium(room.fog);
  EXPECT_TRUE(is_slope(dot(gradient().absorption, {1, 2, 3}), 0.003F, [&](float amount) {
    Medium fog = room.fog;
    fog.absorption += Vec3{1, 2, 3} * amount;
    tracer.set_medium(fog);
  }));
}

TEST_F(Backward, TheMediumsScattering) {
  show_only({.albedo = {0.2F, 0.2F, 0.2F}});
  options.bounces = 4;
  tracer.set_medium(room.fog);
  EXPECT_TRUE(is_slope(dot(gradient().scattering, {1, 1, 1}), 0.05F, [&](float amount) {
    Medium fog = room.fog;
    fog.scattering = fog.scattering + amount;
    tracer.set_medium(fog);
  }));
}

TEST_F(Backward, TheRoughnessOfEachRoughMaterial) {
  using enum MaterialType;
  for (const MaterialType type : {kConductor, kRoughDielectric, kRoughPlastic}) {
    show_only({.type = type,
               .albedo = Vec3{} + (type == kRoughPlastic ? 0.0F : 1),
               .roughness = 0.7F,
               .ior = 2});
    EXPECT_TRUE(is_slope(gradient().materials[0].roughness, 0.05F,
                         varying(0, [](Material& m, float amount) { m.roughness += amount; })))
        << static_cast<int>(type);
  }
}

TEST_F(Backward, RoughnessAndMetalnessTexels) {
  show_only(Material(room.scene.materials[Showroom::kGltf]));
  EXPECT_TRUE(texture_agrees(Showroom::kFinish, {0, 1, 0}, 0.1F));
  EXPECT_TRUE(texture_agrees(Showroom::kFinish, {0, 0, 1}, 0.2F));
}

// The picture is linear in all the lights together, so their gradients must add up to it.
TEST_F(Backward, ReplaysTheForwardPassThroughSixteenBouncesAndRoulette) {
  room.scene.materials[Showroom::kLamp].albedo = {0.5F, 0.5F, 0.5F};
  tracer = room.tracer();
  tracer.set_medium(room.fog);
  options = {.samples_per_pixel = 16, .seed = 5, .bounces = 16};
  const LinearImage sky = noise_image(128, 64, 6, 0.1F, 1);  // It has more texels than slots.
  tracer.set_environment(sky);
  const SceneGradient all = gradient();
  const double sum =
      inner_product(sky, all.environment) +
      inner_product(room.scene.textures[Showroom::kEmission], all.textures[Showroom::kEmission]);
  EXPECT_NEAR(sum / inner_product(weights, tracer.forward(room.camera, options)), 1, 2e-3);
}

}  // namespace
}  // namespace hashlight::testing
