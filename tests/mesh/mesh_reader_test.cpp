#include <gtest/gtest.h>

#include "hashlight/mesh_scene.h"
#include "image/srgb.h"
#include "support/encode.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/mesh_files.h"

namespace hashlight::testing {
namespace {

class MeshReader : public ::testing::Test {
 protected:
  MeshReader() {
    dir.write("a b.png", encode_png(1, {128, 255, 0, 0}));
    dir.write("arrow.mtl", kArrowMtl);
  }

  /// Whether the file is refused once `before` in it has become `after`.
  ::testing::AssertionResult refuses(const char* name, std::string text, const std::string& before,
                                     const std::string& after, std::string_view cause) const {
    const auto file = dir.write(name, text.replace(text.find(before), before.size(), after));
    const auto load = [&] { load_mesh_file(file); };
    return fails_with(cause, load) ? fails_with(name, load) : fails_with(cause, load);
  }

  static Vec3 area_normal(const MeshScene& scene, std::size_t face) {
    const auto [a, b, c] = scene.faces.at(face);
    return cross(scene.positions[b] - scene.positions[a], scene.positions[c] - scene.positions[a]) /
           2;
  }

  ScratchDir dir;
};

TEST_F(MeshReader, FlattensGltfNodesAndPrimitives) {
  const MeshScene scene = load_mesh_file(dir.write("a.gltf", kSquareGltf)).scene;
  ASSERT_EQ(scene.faces.size(), 4U);
  for (int face = 0; face < 4; ++face) EXPECT_EQ(area_normal(scene, face), (Vec3{0, 0, 1}));
  EXPECT_EQ(scene.positions[3], (Vec3{-2, 1, 5}));
  EXPECT_EQ(scene.uvs[3].x, 3);
  EXPECT_EQ(scene.normals[1], Vec3{});
  EXPECT_EQ(scene.normals[5], (Vec3{-1, 0, 0}));
  EXPECT_EQ(scene.colors[0], (Vec3{1, 1, 1}));
  EXPECT_EQ(scene.colors[6], (Vec3{1, 0, 0}));
  EXPECT_EQ(scene.up, (Vec3d{0, 1, 0}));
}

TEST_F(MeshReader, FollowsGltfMaterials) {
  const auto [scene, warnings] = load_mesh_file(dir.write("a.gltf", kSquareGltf));
  const Material& material = scene.materials.at(scene.face_materials[0]);
  EXPECT_EQ(material.albedo, (Vec3{0.5F, 1, 1}));
  EXPECT_EQ(material.emission, (Vec3{4, 2, 0}));
  EXPECT_EQ((Vec3{material.roughness, material.metalness, material.ior}), (Vec3{1, 0.25F, 1.25F}));
  EXPECT_EQ((Vec3{material.specular, material.transmission, material.normal_scale}),
            (Vec3{0, 0.5F, 2}));
  EXPECT_FALSE(material.thin_walled);
  EXPECT_EQ(material.alpha_mode, AlphaMode::kMask);
  EXPECT_EQ(material.alpha, 0.75F);
  EXPECT_EQ(material.alpha_cutoff, 0.25F);
  const TextureUse use = material.albedo_texture;
  EXPECT_TRUE(use.wrap_u == Wrap::kClamp && use.wrap_v == Wrap::kRepeat && use.nearest);
  EXPECT_NEAR(scene.textures.at(use.index).texels[0].rgb.x, 0.2159, 1e-4);
  EXPECT_NEAR(scene.textures.at(material.normal_texture.index).texels[0].rgb.x, 0.502, 1e-3);
  EXPECT_EQ(scene.materials.at(scene.face_materials[2]).metalness, 1);
  ASSERT_EQ(warnings.size(), 1U);
  EXPECT_NE(warnings[0].find("different coordinates"), std::string::npos);
}

TEST_F(MeshReader, NamesWhatItIgnoresOfAGltfExtension) {
  const auto warnings_with = [&](const std::string& property) {
    std::string text = kSquareGltf;
    text.insert(text.find("\"specularFactor"), property + ',');
    return load_mesh_file(dir.write("a.gltf", text)).warnings;
  };
  EXPECT_EQ(warnings_with(R"("specularColorFactor": [1.0, 1, 1])").size(), 1U);
  EXPECT_TRUE(warnings_with(R"("specularTexture": {"index": 0})")
                  .back()
                  .ends_with("specularTexture of KHR_materials_specular is ignored"));
}

TEST_F(MeshReader, NamesWhatIsWrongWithAGltfFile) {
  const auto gltf = [&](const char* before, const char* after, const char* cause) {
    return refuses("a.gltf", kSquareGltf, before, after, cause);
  };
  EXPECT_TRUE(
      gltf("KHR_materials_ior", "KHR_draco_mesh_compression", "KHR_draco_mesh_compression"));
  EXPECT_TRUE(gltf("a%20b.png", "gone.png", "gone.png"));
  EXPECT_TRUE(gltf("a%20b.png", "arrow.mtl", "arrow.mtl: undecodable"));
  EXPECT_TRUE(gltf("MASK", "CLIP", "alphaMode: is not OPAQUE"));
  EXPECT_TRUE(gltf("AgED", "AgEJ", "the index 9 for 4 vertices"));
  EXPECT_TRUE(gltf("\"material\": 0", "\"material\": 7", "primitives[0].material: is 7"));
  EXPECT_TRUE(gltf("\"count\": 6", "\"count\": 5", "primitives[0]: has 5 corners"));
  EXPECT_TRUE(gltf("\"count\": 6", "\"count\": 9", "accessors[1]: reaches past"));
  EXPECT_TRUE(gltf("\"count\": 6", "\"count\": 999999999", "do not fit in memory"));
  EXPECT_TRUE(gltf("\"byteLength\": 6", "\"byteLength\": 7", "bufferViews[1]: reaches past"));
  EXPECT_TRUE(gltf("[1]}", "[0]}", "its own ancestor"));
  EXPECT_TRUE(gltf("[0, 0, 5]", "[0, 0, 1e29]", "too large"));
  EXPECT_TRUE(gltf("\"nodes\": [0]", "\"nodes\": []", "no triangles"));
  EXPECT_TRUE(gltf("\"2.0\"", "\"1.0\"", "not glTF 2"));
}

TEST_F(MeshReader, OpensHashlightsOwnMeshesInTheDatasetsFrame) {
  const Mesh mesh{.positions = {{5e6, 0, 0}, {5e6 + 1, 0, 0.125}, {5e6, 2, 0}},
                  .normals = std::vector<Vec3>(3, {0, 0, 1}),
                  .colors = std::vector<Srgb8>(3, {255, 128, 0}),
                  .faces = {{0, 1, 2}}};
  for (const char* name : {"own.obj", "own.glb"}) {
    save_mesh(dir / name, mesh);
    const MeshScene scene = load_mesh_file(dir / name).scene;
    EXPECT_LT(length(scene.origin + scene.positions.at(1).as<double>() - mesh.positions[1]), 1e-6);
    EXPECT_NEAR(scene.colors.at(0).y, srgb_to_linear(128 / 255.0F), 1e-3);
  }
  const MeshScene glb = load_mesh_file(dir / "own.glb").scene;
  EXPECT_LT(length(glb.up - mesh.up), 1e-6);
  EXPECT_EQ(glb.materials[0].type, MaterialType::kUnlit);
  std::filesystem::resize_file(dir / "own.glb", file_size(dir / "own.glb") - 8);
  EXPECT_TRUE(fails_with("ends too soon", [&] { load_mesh_file(dir / "own.glb"); }));
}

TEST_F(MeshReader, ReadsObjPolygonsAndMaterials) {
  const auto [scene, warnings] = load_mesh_file(dir.write("a.OBJ", kArrowObj));
  ASSERT_EQ(scene.faces.size(), 3U);
  EXPECT_EQ(area_normal(scene, 0), (Vec3{0, 0, 0.5F}));
  EXPECT_EQ(area_normal(scene, 1), (Vec3{0, 0, 0.5F}));
  EXPECT_EQ(scene.uvs[0].y, 0.25F);
  EXPECT_EQ(scene.normals[0], (Vec3{0, 0, 1}));
  const Material &wood = scene.materials.at(scene.face_materials[0]),
                 &lamp = scene.materials.at(scene.face_materials[2]);
  EXPECT_TRUE(wood.type == MaterialType::kLambert && wood.albedo_texture.wrap_u == Wrap::kClamp);
  EXPECT_EQ(lamp.emission, (Vec3{3, 2, 1}));
  EXPECT_EQ(lamp.albedo, (Vec3{0.5F, 0.5F, 0.5F}));
  EXPECT_NEAR(lamp.roughness, 0.5, 1e-6);
  EXPECT_TRUE(warnings.empty());
}

TEST_F(MeshReader, ReadsContinuedLinesAndColoursUpTo255) {
  const auto file = dir.write(
      "a.obj", "v 0 0 0 1 0 1\nv 1 0 0 255 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 \\\r\n  3 \\\n4\n");
  const MeshScene scene = load_mesh_file(file).scene;
  EXPECT_EQ(scene.faces.size(), 2U);
  EXPECT_NEAR(scene.colors.at(0).x, srgb_to_linear(1 / 255.0F), 1e-6);
  EXPECT_NEAR(scene.colors.at(1).x, 1, 1e-6);
}

TEST_F(MeshReader, TakesAnObjMaterialsDissolveAsAlpha) {
  const auto with = [&](const std::string& statements) {
    dir.write("arrow.mtl", "newmtl wood\n" + statements + "\nnewmtl lamp\n");
    return load_mesh_file(dir.write("a.obj", kArrowObj));
  };
  const Material veil = with("d 0.25\nkd 1 0 0").scene.materials[0];
  EXPECT_EQ(veil.alpha_mode, AlphaMode::kBlend);
  EXPECT_EQ(veil.alpha, 0.25F);
  EXPECT_EQ(veil.albedo, (Vec3{1, 0, 0}));
  EXPECT_EQ(with("d 0.25\nillum 7").scene.materials[0].alpha_mode, AlphaMode::kOpaque);

  const LoadedMesh leaf = with("map_d a b.png\nmap_Kd a b.png");
  EXPECT_EQ(leaf.scene.materials[0].alpha_mode, AlphaMode::kBlend);
  EXPECT_TRUE(leaf.warnings.empty());
  const LoadedMesh masked = with("map_Kd a b.png\nmap_d mask.png");
  EXPECT_EQ(masked.scene.materials[0].alpha_mode, AlphaMode::kOpaque);
  EXPECT_EQ(masked.warnings.size(), 1U);
}

TEST_F(MeshReader, NamesWhatIsWrongWithAnObjFile) {
  EXPECT_TRUE(refuses("a.obj", kArrowObj, "# The end", "\\", "ends after a backslash"));
  EXPECT_TRUE(refuses("a.obj", kArrowObj, "f 4/", "f 5/", ":10: the index \"5\""));
  EXPECT_TRUE(refuses("a.obj", kArrowObj, "v 2 0 0", "v 2 nan 0", ":5: a coordinate"));
  EXPECT_TRUE(refuses("a.obj", kArrowObj, " -3", "", "2 corners"));
  EXPECT_TRUE(refuses("a.obj", kArrowObj, "arrow.mtl", "gone.mtl", "gone.mtl"));
  std::filesystem::remove(dir / "a b.png");
  EXPECT_TRUE(refuses("a.obj", kArrowObj, "", "", "a b.png"));
}

TEST_F(MeshReader, ReadsEnvironmentMaps) {
  const LinearImage hdr = load_environment(dir.write("a.hdr", kTinyHdr));
  ASSERT_EQ(hdr.texels.size(), 16U);
  EXPECT_EQ(hdr.texels[7].rgb, (Vec3{1, 0.5F, 0.25F}));
  EXPECT_EQ(hdr.texels[8].rgb, (Vec3{0.5F, 0.5F, 0.5F}));
  const LinearImage exr = load_environment(dir.write("a.exr", encode_exr(1, {900, -1, NAN}, 3)));
  EXPECT_EQ(exr.texels.at(0).rgb, (Vec3{900, 0, 0}));
  for (std::size_t size = 0; size < kTinyHdr.size(); ++size) {
    EXPECT_TRUE(fails_with(
        "cut.hdr", [&] { load_environment(dir.write("cut.hdr", kTinyHdr.substr(0, size))); }));
  }
}

}  // namespace
}  // namespace hashlight::testing
