#include <gtest/gtest.h>

#include <cstring>

#include "path_tracer/scenes.h"
#include "support/errors.h"

namespace hashlight::testing {
namespace {

using enum MaterialType;

/// What a floor shows under a white sky, to a view at this cosine from its normal.
float floor_in_furnace(const Material& material, double cosine) {
  MeshScene scene;
  add_floor(scene, material, 1);
  PathTracer tracer(scene);
  tracer.set_environment(white_sky());
  const Camera camera = looking_at({}, {std::sqrt(1 - cosine * cosine), 0, cosine}, 8, 1000);
  return mean_color(tracer.forward(camera, {.samples_per_pixel = 512})).y;
}

float ball_in_furnace(const Material& material) {
  MeshScene scene;
  add_ball(scene, material, {}, 1, 12, false);
  PathTracer tracer(scene);
  tracer.set_environment(white_sky());
  const Camera camera = looking_at({}, {3, 0.4, 0.5}, 8, 3);
  return mean_color(tracer.forward(camera, {.samples_per_pixel = 512, .bounces = 16})).y;
}

TEST(Furnace, LambertShowsItsAlbedo) {
  EXPECT_NEAR(floor_in_furnace({.albedo = {0.5F, 0.5F, 0.5F}}, 0.3), 0.5, 0.004);
  EXPECT_NEAR(ball_in_furnace({}), 1, 0.008);
  EXPECT_NEAR(ball_in_furnace({.type = kMetallicRoughness, .specular = 0}), 1, 0.008);
}

// The values are integrals of GGX's BRDF, whose facets reflect only once.
TEST(Furnace, AConductorLosesOnlyWhatItsFacetsMask) {
  for (const MaterialType type : {kConductor, kMetallicRoughness}) {
    EXPECT_NEAR(floor_in_furnace({.type = type, .roughness = 0, .metalness = 1}, 0.6), 1, 0.003);
    EXPECT_NEAR(floor_in_furnace({.type = type, .roughness = 0.5F, .metalness = 1}, 1), 0.916,
                0.006);
    EXPECT_NEAR(floor_in_furnace({.type = type, .roughness = 1, .metalness = 1}, 1), 0.307, 0.006);
    EXPECT_NEAR(floor_in_furnace({.type = type, .roughness = 1, .metalness = 1}, 0.267), 0.584,
                0.008);
  }
}

TEST(Furnace, GlassVanishes) {
  EXPECT_NEAR(ball_in_furnace({.type = kSmoothDielectric}), 1, 0.004);
  EXPECT_NEAR(ball_in_furnace({.type = kRoughDielectric, .roughness = 0.1F}), 1, 0.01);
  const float frosted = ball_in_furnace({.type = kRoughDielectric, .roughness = 0.5F});
  EXPECT_TRUE(frosted > 0.8 && frosted < 1) << frosted;
  const Material pane{.type = kMetallicRoughness, .roughness = 0.1F, .transmission = 1};
  EXPECT_NEAR(floor_in_furnace(pane, 0.5), 1, 0.005);
}

TEST(Furnace, WhitePlasticKeepsNearlyAllLightAndMakesNone) {
  for (const double cosine : {1.0, 0.5, 0.2}) {
    EXPECT_NEAR(floor_in_furnace({.type = kRoughPlastic, .roughness = 0.05F}, cosine), 1, 0.01);
    const float rough = floor_in_furnace({.type = kRoughPlastic, .roughness = 0.4F}, cosine);
    EXPECT_TRUE(rough > 0.8 && rough < 1.01) << rough;
  }
  EXPECT_NEAR(floor_in_furnace({.type = kMetallicRoughness}, 1), 1, 0.012);
  EXPECT_NEAR(floor_in_furnace({.type = kMetallicRoughness, .albedo = {}, .roughness = 0}, 1), 0.04,
              0.002);
}

TEST(Furnace, AMediumThatOnlyScattersVanishesAndOneThatAbsorbsFollowsBeer) {
  PathTracer tracer({});
  tracer.set_environment(white_sky());
  const Camera camera = looking_at({}, {3, 0, 0}, 8, 1000);
  const Bounds3 box{{-1, -1, -1}, {1, 1, 1}};
  tracer.set_medium(Medium{{}, {0.3F, 0.6F, 0.9F}, box});
  const Vec3 scattered =
      mean_color(tracer.forward(camera, {.samples_per_pixel = 2048, .bounces = 16}));
  EXPECT_LT(length(scattered - 1), 0.015);
  tracer.set_medium(Medium{{0, 0.5F, 1}, {}, box});
  EXPECT_LT(length(mean_color(tracer.forward(camera)) - Vec3{1, std::exp(-1.0F), std::exp(-2.0F)}),
            1e-4);
}

TEST(Forward, EachBounceInAGlowingRoomAddsOneTermOfTheSeries) {
  MeshScene scene;
  add_ball(scene, {.albedo = {0.5F, 0.5F, 0.5F}, .emission = {1, 1, 1}}, {}, 2, 6, false);
  PathTracer tracer(scene);
  for (const int bounces : {1, 2, 16}) {
    const TraceOptions options{.samples_per_pixel = 256, .bounces = bounces};
    EXPECT_NEAR(mean_color(tracer.forward(looking_at({}, {1, 0, 0}, 8), options)).x,
                2 - std::pow(0.5, bounces), 0.01);
  }
}

TEST(Forward, NoRayHitsTheFaceThatItLeaves) {
  for (const float reach : {0.01F, 3.0F, 1000.0F}) {
    MeshScene scene;
    add_quad(scene, {.albedo = {0.5F, 0.5F, 0.5F}}, {}, Vec3{1, 0.2F, 0.1F} * reach,
             Vec3{-0.1F, 1, 0.3F} * reach);
    PathTracer tracer(scene);
    tracer.set_environment(white_sky());
    const TraceOptions options{.samples_per_pixel = 256, .bounces = 1, .strategy = Strategy::kBsdf};
    EXPECT_NEAR(mean_color(tracer.forward(looking_at({}, {0, 0, reach}, 16), options)).x, 0.5,
                2e-5);
  }
}

TEST(Forward, TheThreeStrategiesAgree) {
  const Showroom room;
  PathTracer tracer = room.tracer();
  for (const bool foggy : {false, true}) {
    if (foggy) tracer.set_medium(room.fog);
    const auto loss = [&](Strategy strategy) {
      return inner_product(
          ramp(16), tracer.forward(room.camera, {.samples_per_pixel = 512, .strategy = strategy}));
    };
    const double both = loss(Strategy::kMis);
    EXPECT_NEAR(loss(Strategy::kLights) / both, 1, 0.015);
    EXPECT_NEAR(loss(Strategy::kBsdf) / both, 1, 0.015);
  }
}

TEST(Forward, RepeatsExactlyFromItsSeed) {
  const Showroom room;
  const auto picture = [&](std::uint32_t seed) {
    return room.tracer().forward(room.camera, {.samples_per_pixel = 4, .seed = seed}).texels;
  };
  const std::size_t bytes = sizeof(Texel) * 16 * 16;
  EXPECT_EQ(std::memcmp(picture(1).data(), picture(1).data(), bytes), 0);
  EXPECT_NE(std::memcmp(picture(1).data(), picture(2).data(), bytes), 0);
}

TEST(Forward, AnEnvironmentHasXAtItsCentreAndTheScenesUpAtItsTop) {
  const LinearImage map = noise_image(6, 3, 1, 0, 1);
  const auto shows = [&](Vec3d up, Vec3d direction, int x, int y) {
    PathTracer tracer({.up = up});
    tracer.set_environment(map);
    const Vec3 seen = tracer.forward(looking_at(direction, {}, 1, 1e4F)).texels[0].rgb;
    return length(seen - map.texels[6 * y + x].rgb) < 0.01;
  };
  EXPECT_TRUE(shows({0, 0, 1}, {0, 1, 0}, 1, 1));
  EXPECT_TRUE(shows({0, 0, 1}, {std::sqrt(3), -1, 0}, 3, 1));
  EXPECT_TRUE(shows({0, 0, 1}, {0, -1, std::sqrt(3)}, 4, 0));
  EXPECT_TRUE(shows({0, 1, 0}, {0, std::sqrt(3), 1}, 4, 0));
}

TEST(Forward, ShowsAHundredMaterialsFarFromTheOrigin) {
  MeshScene scene{.origin = {4e6, 5e6, 0}};
  for (int i = 0; i < 100; ++i) {
    const auto [row, column] = std::div(i, 10);
    add_quad(scene, {.emission = {static_cast<float>(i), 0, 0}},
             {static_cast<float>(column) - 4.5F, 4.5F - static_cast<float>(row), 0}, {0.5F, 0, 0},
             {0, 0.5F, 0});
  }
  const Camera camera{{10, 10, 1, 1, 5, 5, {LensModel::kOrthographic}}, {{}, {4e6, 5e6, 1}}};
  const LinearImage picture = PathTracer(scene).forward(camera);
  for (int i = 0; i < 100; ++i) EXPECT_NEAR(picture.texels[i].rgb.x, i, 1e-3);
}

TEST(Forward, TexturesWrapAsTheyAreTold) {
  const auto row = [](Wrap wrap) {
    MeshScene scene{.textures = {{2, 1, {{{1, 0, 0}}, {{2, 0, 0}}}}}};
    add_floor(scene, {.type = kUnlit, .albedo_texture = {0, wrap, wrap, true}}, 2);
    for (Vec2& uv : scene.uvs) uv.x = 2 * uv.x - 1;
    const Camera camera{{4, 1, 1, 1, 2, 0.5F, {LensModel::kOrthographic}}, {{}, {0, 0, 1}}};
    std::vector<float> values;
    for (const Texel& texel : PathTracer(scene).forward(camera).texels)
      values.push_back(texel.rgb.x);
    return values;
  };
  EXPECT_EQ(row(Wrap::kRepeat), (std::vector<float>{1, 2, 1, 2}));
  EXPECT_EQ(row(Wrap::kClamp), (std::vector<float>{1, 1, 1, 2}));
  EXPECT_EQ(row(Wrap::kMirror), (std::vector<float>{2, 1, 1, 2}));
}

/// What a white floor shows of a white sky, with a black sheet between them.
float floor_under(Material sheet, float texture_alpha) {
  MeshScene scene;
  sheet.albedo_texture = add_texture(scene, {1, 1, {{{}, texture_alpha}}});
  add_floor(scene, {}, 1);
  add_floor(scene, sheet, 1000, 1);
  PathTracer tracer(scene);
  tracer.set_environment(white_sky());
  return mean_color(tracer.forward(looking_at({}, {0, 0, 0.5}, 8), {.samples_per_pixel = 512})).y;
}

TEST(Forward, AMaskHasHolesAndABlendLetsAShareOfTheLightThrough) {
  EXPECT_NEAR(floor_under({}, 0), 0, 0.002);
  EXPECT_NEAR(floor_under({.alpha_mode = AlphaMode::kMask}, 0.5F), 0, 0.002);
  EXPECT_NEAR(floor_under({.alpha_mode = AlphaMode::kMask, .alpha = 0.9F}, 0.5F), 1, 0.01);
  EXPECT_NEAR(floor_under({.alpha_mode = AlphaMode::kBlend, .alpha = 0.6F}, 0.5F), 0.7, 0.01);
}

TEST(Forward, ABlendedEmitterShinesByItsShareUnderEachStrategy) {
  MeshScene scene;
  add_floor(scene, {}, 1);
  add_floor(scene, {.albedo = {}, .emission = {1, 1, 1}}, 1, 1);
  PathTracer tracer(scene);
  const auto brightness = [&](Strategy strategy) {
    return mean_color(tracer.forward(looking_at({}, {0, 0, 0.5}, 8), {512, 0, 1, strategy})).y;
  };
  const float whole = brightness(Strategy::kMis);
  tracer.set_material(
      1, {.albedo = {}, .emission = {1, 1, 1}, .alpha_mode = AlphaMode::kBlend, .alpha = 0.4F});
  for (const Strategy strategy : {Strategy::kLights, Strategy::kBsdf, Strategy::kMis}) {
    EXPECT_NEAR(brightness(strategy) / whole, 0.4, 0.015);
  }
}

TEST(PathTracer, RefusesWhatItCannotRender) {
  const auto refuses = [](std::string_view cause, const auto& spoil) {
    MeshScene scene = Showroom().scene;
    spoil(scene);
    return fails_with(cause, [&] { PathTracer{scene}; });
  };
  EXPECT_TRUE(refuses("vertex 99999", [](MeshScene& scene) { scene.faces[0][1] = 99999; }));
  EXPECT_TRUE(refuses("material 70", [](MeshScene& scene) { scene.face_materials[0] = 70; }));
  EXPECT_TRUE(refuses("positions", [](MeshScene& scene) { scene.positions[0].x = NAN; }));
  EXPECT_TRUE(refuses("normals", [](MeshScene& scene) { scene.normals.pop_back(); }));
  EXPECT_TRUE(refuses("texture 3 of 3", [](MeshScene& scene) { scene.textures.pop_back(); }));
  EXPECT_TRUE(refuses("texture 0", [](MeshScene& scene) { scene.textures[0].width = 9; }));
  EXPECT_TRUE(refuses("roughness", [](MeshScene& scene) { scene.materials[1].roughness = 2; }));

  const Showroom room;
  PathTracer tracer = room.tracer();
  EXPECT_TRUE(fails_with("bounces", [&] { tracer.forward(room.camera, {.bounces = 17}); }));
  EXPECT_TRUE(fails_with("16x16", [&] { tracer.backward(room.camera, ramp(3)); }));
  EXPECT_TRUE(
      fails_with("negative", [&] { tracer.set_environment(noise_image(1, 1, 1, -2, -1)); }));
  EXPECT_TRUE(fails_with("bounds", [&] { tracer.set_medium(Medium{}); }));
  EXPECT_TRUE(fails_with("no material 9", [&] { tracer.set_material(9, {}); }));
  EXPECT_TRUE(fails_with("0 positions", [&] { tracer.move_vertices({}); }));
  tracer.set_medium(room.fog);
  EXPECT_TRUE(fails_with("medium", [&] { tracer.geometry(room.camera, ramp(16)); }));
}

}  // namespace
}  // namespace hashlight::testing
