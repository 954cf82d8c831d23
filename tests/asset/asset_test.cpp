// Fits to path-traced photos of a scene whose materials and light are known.
#include "hashlight/asset.h"

#include <gtest/gtest.h>

#include "hashlight/mesh_model.h"
#include "hashlight/path_tracer.h"
#include "image/photo.h"
#include "image/srgb.h"
#include "math/rotation.h"
#include "mesh/surface.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

Vec3 direction(float around, float down) {
  return {std::sin(down) * std::cos(around), std::sin(down) * std::sin(around), std::cos(down)};
}

constexpr Vec3 kBallCenter{0.3F, 0, 1};
constexpr float kBallRadius = 0.7F;

SurfacePoint on_floor(float u, float v) { return {{4 * u - 2, 2 - 4 * v, 0}, {0, 0, 1}}; }

SurfacePoint on_ball(float u, float v) {
  // The seam and the poles close exactly.
  const Vec3 normal = v == 1 ? Vec3{0, 0, -1} : direction(u < 1 ? 2 * kPi * u : 0, kPi * v);
  return {kBallCenter + normal * kBallRadius, normal};
}

/// A gold ball over a grey floor, on which the sun casts its shadow. The floor has the left half of
/// the texture.
class BallOverFloor : public ::testing::Test {
 protected:
  static constexpr int kSize = 64;
  static constexpr Vec3 kGrey{0.5F, 0.5F, 0.5F}, kGold{0.9F, 0.6F, 0.2F};
  /// The sun is in the direction (1, 0, 1).
  static constexpr int kSunColumn = 16, kSunRow = 4;

  BallOverFloor() {
    add_grid(8, 0, on_floor);
    add_grid(24, 0.5F, on_ball);
    truth.normals = mesh.normals;
    truth.faces = mesh.faces;
    truth.materials = {
        {.type = MaterialType::kMetallicRoughness, .albedo = kGrey, .roughness = 0.9F},
        {.type = MaterialType::kMetallicRoughness,
         .albedo = kGold,
         .roughness = 0.3F,
         .metalness = 1}};
    bake();
  }

  void add_grid(std::uint32_t cells, float left, SurfacePoint (*shape)(float, float)) {
    for (std::uint32_t i = 0; i < (cells + 1) * (cells + 1); ++i) {
      const std::uint32_t column = i % (cells + 1), row = i / (cells + 1), at = mesh.uvs.size();
      const float u = 1.0F * column / cells, v = 1.0F * row / cells;
      const auto [position, normal] = shape(u, v);
      truth.positions.push_back(position);
      mesh.positions.push_back(position.as<double>());
      mesh.normals.push_back(normal);
      mesh.uvs.push_back({left + 0.05F + 0.4F * u, v});
      if (column == cells || row == cells) continue;
      mesh.faces.insert(mesh.faces.end(),
                        {{at, at + cells + 1, at + 1}, {at + 1, at + cells + 1, at + cells + 2}});
    }
    truth.face_materials.resize(mesh.faces.size(), left > 0 ? 1 : 0);
  }

  PathTracer in_sunlight() const {
    PathTracer tracer(truth);
    LinearImage sky = LinearImage::filled(32, 16, {0.3F, 0.3F, 0.3F});
    sky.texels[kSunRow * sky.width + kSunColumn].rgb = {100, 100, 100};
    tracer.set_environment(sky);
    return tracer;
  }

  /// Gives each texel the colour that its point has from straight above it.
  void bake() {
    PathTracer tracer = in_sunlight();
    mesh.texture = {kSize, {}};
    for (std::uint32_t i = 0; i < kSize * kSize; ++i) {
      const auto [y, x] = std::div(static_cast<int>(i), kSize);
      const float u = clamp(((x % (kSize / 2) + 0.5F) / kSize - 0.05F) / 0.4F, 0.01F, 0.99F);
      const auto [position, normal] = (x < kSize / 2 ? on_floor : on_ball)(u, (y + 0.5F) / kSize);
      const Camera camera{{1, 1, 10, 10, 0.5F, 0.5F},
                          {rotation_with_z(normal.as<double>(), {0, 1, 0}),
                           (position + normal * 0.05F).as<double>()}};
      const Vec3 light = tracer.forward(camera, {.samples_per_pixel = 32, .seed = i}).texels[0].rgb;
      const auto [r, g, b] = each(light, linear_to_srgb);
      mesh.texture.texels.push_back(
          {quantize<std::uint8_t>(r), quantize<std::uint8_t>(g), quantize<std::uint8_t>(b)});
    }
  }

  Scene photographed(bool with_sky = false) const {
    constexpr int kViews = 16, kSide = 32;
    PathTracer tracer = in_sunlight();
    Scene scene;
    for (int i = 0; i < kViews; ++i) {
      const Vec3d back = normalize(Vec3d{std::cos(2.4 * i), std::sin(2.4 * i), 0.2 + 0.1 * i});
      Frame frame{
          .image = std::to_string(i),
          .camera = {{kSide, kSide, 40, 40, 16, 16}, {rotation_with_z(back, {0, 0, 1}), back * 6}},
          .photo = blank_photo(kSide, kSide)};
      const LinearImage picture =
          tracer.forward(frame.camera, {.samples_per_pixel = 64, .show_environment = with_sky});
      for (std::size_t at = 0; at < picture.texels.size(); ++at) {
        const auto [rgb, alpha] = picture.texels[at];
        write_pixel(frame.photo, at, each(rgb / greater(alpha, 1e-3F), linear_to_srgb), alpha);
      }
      frame.photo.has_alpha = !with_sky;
      scene.frames.push_back(std::move(frame));
    }
    return scene;
  }

  /// The mean of a channel over the 4×4 texels from (x, y).
  static double mean_at(const Texture& texture, int x, int y, int channel) {
    double sum = 0;
    for (int i = 0; i < 16; ++i) sum += texture.texels[(y + i / 4) * kSize + x + i % 4][channel];
    return sum / (16 * 255);
  }

  double longest_move(const Mesh& fitted) const {
    double longest = 0;
    for (std::size_t i = 0; i < mesh.positions.size(); ++i)
      longest = greater(longest, length(fitted.positions[i] - mesh.positions[i]));
    return longest;
  }

  Mesh mesh;
  MeshScene truth;
  testing::ScratchDir folder;
};

TEST_F(BallOverFloor, TheFitFindsTheSunAndTellsMetalFromPaint) {
  const Asset asset = fit_asset(mesh, MeshModel({truth}), photographed(), {.steps = 300});
  const double shaded = mean_at(asset.mesh.texture, 9, 30, 1),
               lit = mean_at(asset.mesh.texture, 20, 6, 1);
  EXPECT_NEAR(shaded / lit, 1, 0.1);  // In the photos it is about a half.
  EXPECT_LT(mean_at(asset.mesh.roughness_metalness, 20, 6, 2), 0.2);
  EXPECT_GT(mean_at(asset.mesh.roughness_metalness, 46, 20, 2), 0.7);
  EXPECT_NEAR(mean_at(asset.mesh.roughness_metalness, 46, 20, 1), 0.3, 0.15);

  save_asset(folder / "a.glb", asset);
  const MeshScene saved = load_mesh_file(folder / "a.glb").scene;
  EXPECT_EQ(saved.materials.at(0).type, MaterialType::kMetallicRoughness);
  const LinearImage light = load_environment(folder / "a_environment.exr");
  Vec3 flux;
  for (int i = 0; i < light.width * light.height; ++i) {
    const auto [row, column] = std::div(i, light.width);
    const float down = kPi * (row + 0.5F) / light.height;
    const float around = kPi - 2 * kPi * (column + 0.5F) / light.width;
    if (down < kPi / 2) flux += direction(around, down) * std::sin(down) * light.texels[i].rgb.y;
  }
  EXPECT_GT(dot(normalize(flux), normalize(Vec3{1, 0, 1})), 0.95);  // Uniform light has 0.71.
}

TEST_F(BallOverFloor, TheFitShrinksASwollenBallTowardsItsOutline) {
  std::erase_if(mesh.faces, [&](const Face& face) { return mesh.uvs[face[0]].x < 0.5F; });
  truth.faces = mesh.faces;
  truth.face_materials.assign(mesh.faces.size(), 1);
  const auto mean_swelling = [](const Mesh& of) {
    double sum = 0, count = 0;
    for (std::size_t i = 0; i < of.positions.size(); ++i) {
      if (of.uvs[i].x < 0.5F || of.uvs[i].y > 0.5F) continue;
      sum += length(of.positions[i].as<float>() - kBallCenter) - kBallRadius;
      ++count;
    }
    return sum / count;
  };
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    if (mesh.uvs[i].x > 0.5F) mesh.positions[i] += mesh.normals[i].as<double>() * 0.06;
  }
  ASSERT_NEAR(mean_swelling(mesh), 0.06, 1e-4);
  const Asset asset = fit_asset(mesh, MeshModel({truth}), photographed(), {.steps = 150});
  EXPECT_NEAR(mean_swelling(asset.mesh), 0, 0.04);  // The pull back to the start keeps some.
}

TEST_F(BallOverFloor, TheFitPushesBackAnUndersideThatShowsThroughTheFloor) {
  const Scene scene = photographed();
  const MeshModel model({truth});
  const std::size_t underside = mesh.positions.size();
  add_grid(8, 0, [](float u, float v) {
    return SurfacePoint{on_floor(v, u).position + Vec3{0, 0, 0.02F}, {0, 0, -1}};
  });
  const Mesh fitted = fit_asset(mesh, model, scene, {.steps = 60}).mesh;
  double thickness = 0;
  for (std::size_t i = 0; i < 81; ++i)
    thickness += (fitted.positions[i].z - fitted.positions[underside + i].z) / 81;
  EXPECT_GT(thickness, 0);
}

TEST_F(BallOverFloor, AMattMetalIsTakenForPaint) {
  truth.materials[1].roughness = 1;
  const Mesh fitted = fit_asset(mesh, MeshModel({truth}), photographed(), {.steps = 100}).mesh;
  EXPECT_LT(mean_at(fitted.roughness_metalness, 46, 20, 2), 0.2);
}

TEST_F(BallOverFloor, WithABackgroundVerticesStayAndRoughMetalIsPaint) {
  truth.materials[1].roughness = 0.9F;
  const Mesh fitted = fit_asset(mesh, MeshModel({truth}), photographed(true), {.steps = 60}).mesh;
  EXPECT_LT(longest_move(fitted), 1e-5);
  EXPECT_LT(mean_at(fitted.roughness_metalness, 20, 6, 2), 0.1);
  EXPECT_LT(mean_at(fitted.roughness_metalness, 46, 20, 2), 0.1);
}

TEST_F(BallOverFloor, PhotosOfSomethingElseMoveNoVertexFar) {
  for (Vec3& position : truth.positions) position = position * 0.5F;
  const Mesh fitted = fit_asset(mesh, MeshModel({truth}), photographed(), {.steps = 100}).mesh;
  EXPECT_GT(longest_move(fitted), 0.05);
  EXPECT_LT(longest_move(fitted), 0.2);
}

TEST_F(BallOverFloor, AListenerSeesTheAssetSoFarAndCancelsByThrowing) {
  struct Cancelled {};
  std::vector<Asset> previews;
  double last_share = 0;
  const AssetListener listener{
      [&](std::string_view /*stage*/, double share) { last_share = share; },
      [&](Asset asset) {
        previews.push_back(std::move(asset));
        if (previews.size() == 3) throw Cancelled{};
      },
      0};
  EXPECT_THROW(fit_asset(mesh, MeshModel({truth}), photographed(), {.steps = 10}, listener),
               Cancelled);
  EXPECT_NEAR(last_share, 0.25, 0.01);
  ASSERT_EQ(previews.size(), 3);
  EXPECT_EQ(previews[2].mesh.faces, mesh.faces);
  EXPECT_NE(previews[2].mesh.texture.texels, previews[0].mesh.texture.texels);
  EXPECT_NO_THROW(save_asset(folder / "a.glb", previews[0]));
}

TEST_F(BallOverFloor, RefusesWhatItCannotDo) {
  using testing::fails_with;
  const MeshModel model({truth});
  Scene scene = photographed();
  EXPECT_TRUE(fails_with("a texture", [&] { fit_asset({}, model, scene); }));
  Mesh point = mesh;
  point.positions.assign(mesh.positions.size(), {});
  EXPECT_TRUE(fails_with("an area", [&] { fit_asset(point, model, scene); }));
  for (Frame& frame : scene.frames) frame.split = Split::kTest;
  EXPECT_TRUE(fails_with("training photos", [&] { fit_asset(mesh, model, scene); }));
  EXPECT_TRUE(fails_with("end the name in .glb", [&] { save_asset(folder / "a.obj", {mesh}); }));
}

}  // namespace
}  // namespace hashlight
