// Fits to path-traced photos of a scene whose materials and light are known.
#include "hashlight/asset.h"

#include <gtest/gtest.h>

#include "hashlight/mesh_model.h"
#include "hashlight/path_tracer.h"
#include "image/photo.h"
#include "image/srgb.h"
#include "math/rotation.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

Vec3 direction(float around, float down) {
  return {std::sin(down) * std::cos(around), std::sin(down) * std::sin(around), std::cos(down)};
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
    add_grid(1, 0, [](float u, float v) {
      return std::pair(Vec3{4 * u - 2, 2 - 4 * v, 0}, Vec3{0, 0, 1});
    });
    add_grid(16, 0.5F, [](float u, float v) {
      const Vec3 normal = direction(2 * kPi * u, kPi * v);
      return std::pair(Vec3{0.3F, 0, 1} + normal * 0.7F, normal);
    });
    mesh.texture.size = kSize;
    for (int i = 0; i < kSize * kSize; ++i) {
      mesh.texture.texels.push_back(i % kSize < kSize / 2 ? Srgb8{150, 150, 150}
                                                          : Srgb8{180, 150, 90});
    }
    truth.normals = mesh.normals;
    truth.faces = mesh.faces;
    truth.materials = {
        {.type = MaterialType::kMetallicRoughness, .albedo = kGrey, .roughness = 0.9F},
        {.type = MaterialType::kMetallicRoughness,
         .albedo = kGold,
         .roughness = 0.3F,
         .metalness = 1}};
  }

  template <typename Shape>
  void add_grid(std::uint32_t cells, float left, const Shape& shape) {
    for (std::uint32_t i = 0; i < (cells + 1) * (cells + 1); ++i) {
      const std::uint32_t column = i % (cells + 1), row = i / (cells + 1), at = mesh.uvs.size();
      const float u = 1.0F * column / cells, v = 1.0F * row / cells;
      const auto [position, normal] = shape(u, v);
      truth.positions.push_back(position);
      mesh.positions.push_back(position.template as<double>());
      mesh.normals.push_back(normal);
      mesh.uvs.push_back({left + 0.05F + 0.4F * u, v});
      if (column == cells || row == cells) continue;
      mesh.faces.insert(mesh.faces.end(),
                        {{at, at + cells + 1, at + 1}, {at + 1, at + cells + 1, at + cells + 2}});
    }
    truth.face_materials.resize(mesh.faces.size(), left > 0 ? 1 : 0);
  }

  Scene photographed() const {
    constexpr int kViews = 12, kSide = 32;
    PathTracer tracer(truth);
    LinearImage sky = LinearImage::filled(32, 16, {0.3F, 0.3F, 0.3F});
    sky.texels[kSunRow * sky.width + kSunColumn].rgb = {100, 100, 100};
    tracer.set_environment(sky);
    Scene scene;
    for (int i = 0; i < kViews; ++i) {
      const Vec3d back = normalize(Vec3d{std::cos(2.4 * i), std::sin(2.4 * i), 0.4 + 0.1 * i});
      Frame frame{
          .image = std::to_string(i),
          .camera = {{kSide, kSide, 40, 40, 16, 16}, {rotation_with_z(back, {0, 0, 1}), back * 6}},
          .photo = blank_photo(kSide, kSide)};
      const LinearImage picture =
          tracer.forward(frame.camera, {.samples_per_pixel = 64, .show_environment = false});
      for (std::size_t at = 0; at < picture.texels.size(); ++at) {
        write_pixel(frame.photo, at, each(picture.texels[at].rgb, linear_to_srgb),
                    picture.texels[at].alpha);
      }
      frame.photo.has_alpha = true;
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

  Mesh mesh;
  MeshScene truth;
  testing::ScratchDir folder;
};

TEST_F(BallOverFloor, TheFitExplainsAShadowByLight) {
  const Asset asset = fit_asset(mesh, MeshModel({truth}), photographed(), {.steps = 300});
  const double shaded = mean_at(asset.mesh.texture, 9, 30, 1),
               lit = mean_at(asset.mesh.texture, 20, 6, 1);
  EXPECT_NEAR(shaded / lit, 1, 0.35);  // In the photos it is about a half.
  EXPECT_LT(mean_at(asset.mesh.roughness_metalness, 20, 6, 2), 0.4);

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
  EXPECT_GT(dot(normalize(flux), normalize(Vec3{1, 0, 1})), 0.8);  // Uniform light has 0.71.
}

TEST_F(BallOverFloor, RefusesWhatItCannotDo) {
  using testing::fails_with;
  const MeshModel model({truth});
  Scene scene = photographed();
  EXPECT_TRUE(fails_with("a texture", [&] { fit_asset({}, model, scene); }));
  for (Frame& frame : scene.frames) frame.split = Split::kTest;
  EXPECT_TRUE(fails_with("training photos", [&] { fit_asset(mesh, model, scene); }));
  EXPECT_TRUE(fails_with("end the name in .glb", [&] { save_asset(folder / "a.obj", {mesh}); }));
}

}  // namespace
}  // namespace hashlight
