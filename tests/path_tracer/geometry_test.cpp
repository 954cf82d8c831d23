// The gradients of vertices, against central differences of the forward pass. Each test also shows
// that it fails without the term that it is about.
#include <gtest/gtest.h>

#include "path_tracer/scenes.h"

namespace hashlight::testing {
namespace {

constexpr int kSide = 24;

class Geometry : public ::testing::Test {
 protected:
  /// Moves each vertex of `part` as fast as `velocity` of its position says.
  void expect_slope(Part part, const std::function<Vec3(Vec3)>& velocity, float step,
                    bool GeometryTerms::*term) {
    PathTracer tracer(scene);
    tracer.set_environment(sky);
    const auto claimed = [&](GeometryTerms terms, int samples) {
      const GeometryGradient gradient = tracer.geometry(
          camera, weights, {samples, 1, 1, Strategy::kMis, options.show_environment}, terms);
      double sum = 0;
      for (std::size_t i = part.begin; i < part.end; ++i) {
        sum += dot(gradient.positions[i], velocity(scene.positions[i]));
      }
      return sum;
    };
    GeometryTerms only{false, false, false}, others;
    only.*term = true;
    others.*term = false;
    const double without = claimed(others, 64);
    const double whole =
        without + claimed(only, term == &GeometryTerms::interior ? 128 : edge_samples);
    const auto loss = [&](float amount) {
      std::vector<Vec3> positions = scene.positions;
      for (std::size_t i = part.begin; i < part.end; ++i)
        positions[i] += velocity(positions[i]) * amount;
      tracer.move_vertices(positions);
      return inner_product(weights, tracer.forward(camera, options));
    };
    const double slope = (loss(step) - loss(-step)) / (2 * step);
    RecordProperty("error_" + std::to_string(++checks), std::to_string(whole / slope - 1));
    EXPECT_NEAR(whole / slope, 1, 0.02) << slope;
    EXPECT_GT(std::abs(without / slope - 1), 0.1);
  }

  void expect_slope(Part part, Vec3 velocity, float step, bool GeometryTerms::*term) {
    expect_slope(
        part, [&](Vec3) { return velocity; }, step, term);
  }

  /// A floor that fills the picture, and above the camera a ball whose shadow falls on it. Only the
  /// left half counts, since the shadow's two sides would nearly cancel.
  void cast_shadow() {
    for (int i = 0; i < kSide * kSide; ++i) {
      weights.texels[i].rgb = Vec3{} + (i % kSide < kSide / 2 ? 1.0F : 0.0F);
    }
    camera = looking_at({}, {0, -1, 0.8}, kSide, 1);
    floor = add_floor(scene, {}, 3);
    ball = add_ball(scene, {}, {0.45F, 0.1F, 1.1F}, 0.3F, 4, false);
  }

  MeshScene scene;
  Part floor, ball;
  LinearImage sky = LinearImage::filled(1, 1, {});
  Camera camera = looking_at({}, {0.2, -2, 2}, kSide);
  LinearImage weights = ramp(kSide);
  /// The lights' samples stay put while vertices move, which keeps noise out of the differences.
  TraceOptions options{.samples_per_pixel = 256, .bounces = 1, .strategy = Strategy::kLights};
  /// Most samples of edges are rejected at once, so they are cheap and many are needed.
  int edge_samples = 768;
  int checks = 0;
};

const Material kLamp{.albedo = {}, .emission = {20, 20, 20}};
Vec3 tilting(Vec3 position) { return {0, 0, position.x + 0.5F * position.y}; }

TEST_F(Geometry, InteriorOfAGlossyTexturedFloorUnderAnEmitter) {
  const TextureUse spots = add_texture(scene, noise_image(6, 6, 1, 0.1F, 0.9F));
  floor = add_floor(scene, {.type = MaterialType::kRoughPlastic, .albedo_texture = spots}, 3);
  const Part lamp = add_quad(scene, kLamp, {1, 1, 2}, {0.4F, 0, 0.1F}, {0, 0.4F, 0});
  options.samples_per_pixel = 64;
  expect_slope(floor, {1, 0.3F, 0}, 0.01F, &GeometryTerms::interior);
  expect_slope(
      floor,
      [](Vec3 p) {
        return tilting(p) + Vec3{0, 0, 1};
      },
      0.02F, &GeometryTerms::interior);
  expect_slope(lamp, {0.3F, 0.2F, 1}, 0.05F, &GeometryTerms::interior);
  expect_slope(
      lamp,
      [](Vec3 p) {
        return Vec3{p.x - 1, 0, 0};
      },
      0.1F, &GeometryTerms::interior);
}

TEST_F(Geometry, InteriorUnderTheEnvironmentWithANormalMapAndEmission) {
  const TextureUse tilt = add_texture(scene, LinearImage::filled(1, 1, {0.52F, 0.49F, 1}));
  const TextureUse glow = add_texture(scene, noise_image(6, 6, 2, 0, 1));
  floor = add_floor(scene,
                    {.emission = {1, 1, 1}, .emission_texture = glow, .normal_texture = tilt}, 3);
  sky = sunny_sky();
  expect_slope(floor, tilting, 0.03F, &GeometryTerms::interior);
  expect_slope(floor, {1, 0, 0}, 0.02F, &GeometryTerms::interior);
}

TEST_F(Geometry, ShadingNormals) {
  floor = add_floor(scene, {}, 3);
  scene.normals.assign(4, {0.1F, 0, 1});
  PathTracer tracer(scene);
  tracer.set_environment(sunny_sky());
  const auto claimed = [&](GeometryTerms terms) {
    return dot(sum_over(tracer.geometry(camera, weights, {128}, terms).normals, floor), {1, 1, 0});
  };
  const float whole = claimed({}), without = claimed({.interior = false});
  const auto loss = [&](float amount) {
    tracer.move_vertices(scene.positions, shifted(scene.normals, floor, {amount, amount, 0}));
    return inner_product(weights, tracer.forward(camera, options));
  };
  const double slope = (loss(0.05F) - loss(-0.05F)) / 0.1;
  RecordProperty("error_1", std::to_string(whole / slope - 1));
  EXPECT_NEAR(whole / slope, 1, 0.02);
  EXPECT_GT(std::abs(without / slope - 1), 0.1);
}

TEST_F(Geometry, SilhouettesThroughEachKindOfLens) {
  // A dark ball keeps the noise of its shading out of both slopes.
  ball = add_ball(scene, {.albedo = {0.05F, 0.05F, 0.05F}}, {0.1F, 0, 0}, 0.5F);
  sky = white_sky();
  options.samples_per_pixel = 128;
  const auto growing = [](Vec3 position) { return position + Vec3{0.5F, 0, 0}; };
  expect_slope(ball, growing, 0.05F, &GeometryTerms::silhouettes);
  camera.intrinsics.lens = {LensModel::kOpenCv, -0.3F};
  expect_slope(ball, growing, 0.05F, &GeometryTerms::silhouettes);
  camera.intrinsics = {kSide, kSide, 4, 7, 12, 12, {LensModel::kPanorama}};
  camera.pose.position = {0, -0.7, 0.6};
  options.samples_per_pixel = 1024;  // The outline crosses few pixels here.
  expect_slope(ball, growing, 0.03F, &GeometryTerms::silhouettes);
  options.samples_per_pixel = 128;
  camera.intrinsics = {kSide, kSide, 12, 12, 12, 12, {LensModel::kOrthographic}};
  expect_slope(ball, growing, 0.05F, &GeometryTerms::silhouettes);
}

TEST_F(Geometry, SilhouettesInAlpha) {
  const Part card = add_floor(scene, {}, 0.4F);
  weights = LinearImage::filled(kSide, kSide, {});
  options = {.samples_per_pixel = 512, .bounces = 1, .show_environment = false};
  expect_slope(card, {0, 0, 1}, 0.1F, &GeometryTerms::silhouettes);
}

TEST_F(Geometry, CreasesOfAFlatShadedBall) {
  ball = add_ball(scene, {}, {}, 1.6F, 4, false);  // It fills the picture.
  camera = looking_at({}, {0.3, -3, 2.5}, kSide, 2.5F);
  add_quad(scene, kLamp, {6, -2, 4}, {0, 1, 0}, {-0.5F, 0, 1});
  options.samples_per_pixel = 1024;
  expect_slope(ball, {1, 0, 0.5F}, 0.0125F, &GeometryTerms::silhouettes);
}

TEST_F(Geometry, ShadowsFromAnEmitter) {
  cast_shadow();
  const Part lamp = add_quad(scene, kLamp, {1, 0, 3}, {0.2F, 0, 0}, {0, 0.2F, 0});
  expect_slope(ball, {1, 0, 0}, 0.03F, &GeometryTerms::shadows);
  expect_slope(lamp, {1, 0, 0}, 0.05F, &GeometryTerms::shadows);
  expect_slope(floor, {0, 0, 1}, 0.03F, &GeometryTerms::shadows);
}

TEST_F(Geometry, ShadowsFromTheEnvironment) {
  cast_shadow();
  sky = sunny_sky();
  options.samples_per_pixel = 1024;
  edge_samples = 6144;
  expect_slope(
      ball,
      [](Vec3 p) {
        return p - Vec3{0.45F, 0.1F, 1.3F};
      },
      0.1F, &GeometryTerms::shadows);
}

TEST_F(Geometry, TheHorizonOfAFaceWithLeaningNormals) {
  floor = add_floor(scene, {}, 3);
  scene.normals.assign(4, {0.6F, 0, 0.8F});
  sky = white_sky();
  expect_slope(floor, tilting, 0.1F, &GeometryTerms::shadows);
}

}  // namespace
}  // namespace hashlight::testing
