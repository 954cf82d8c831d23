#include <tiny_gltf.h>

#include <cstring>

#include "core/file.h"
#include "hashlight/image.h"
#include "hashlight/mesh.h"
#include "math/random.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

class MeshFile : public ::testing::Test {
 protected:
  void add_texture() {
    mesh.colors.clear();
    mesh.uvs = {{0.25F, 0.25F}, {0.75F, 0.25F}, {0.25F, 0.75F}};
    mesh.texture = {2, {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {9, 9, 9}}};
  }

  std::string text_of(const std::string& name) const {
    const std::vector<std::uint8_t> bytes = read_file(folder / name);
    return {bytes.begin(), bytes.end()};
  }
  std::string saved(const std::string& name) const {
    save_mesh(folder / name, mesh);
    return text_of(name);
  }
  tinygltf::Model saved_glb() const {
    save_mesh(folder / "m.glb", mesh);
    tinygltf::Model model;
    std::string error;
    std::string warning;
    tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &error, &warning, (folder / "m.glb").string());
    EXPECT_EQ(error + warning, "");
    return model;
  }

  template <typename T>
  static T stored(const void* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
  }
  static Vec3 attribute(const tinygltf::Model& model, const std::string& name, std::size_t vertex) {
    const int accessor = model.meshes.at(0).primitives.at(0).attributes.at(name);
    const std::size_t start = model.bufferViews[model.accessors[accessor].bufferView].byteOffset;
    return stored<Vec3>(&model.buffers[0].data[start + vertex * sizeof(Vec3)]);
  }

  testing::ScratchDir folder;
  Mesh mesh{.positions = {{0, 0, 1}, {2, 0, 1}, {0, 3, 1}},
            .normals = {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}},
            .colors = {{255, 0, 0}, {0, 128, 0}, {0, 0, 255}},
            .faces = {{0, 1, 2}}};
};

TEST_F(MeshFile, StlStandsUpright) {
  mesh.positions = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}};
  mesh.up = {0, 1, 0};
  const std::string stl = saved("m.stl");
  ASSERT_EQ(stl.size(), 84U + 50);
  EXPECT_EQ(stored<std::uint32_t>(&stl[80]), 1U);
  EXPECT_LT(length(stored<Vec3>(&stl[84]) - Vec3{0, -1, 0}), 1e-6);
  EXPECT_LT(length(stored<Vec3>(&stl[120]) - Vec3{0, 0, 2}), 1e-6);
  mesh.faces.clear();
  EXPECT_TRUE(testing::fails_with("no points", [&] { saved("m.stl"); }));
}

TEST_F(MeshFile, MapsBecomePartOfTheMaterial) {
  add_texture();
  mesh.normal_map = mesh.texture;
  EXPECT_TRUE(testing::fails_with("0 tangents", [&] { saved("m.glb"); }));
  mesh.tangents.assign(3, {1, 0, 0});
  saved("m.obj");
  EXPECT_TRUE(text_of("m.mtl").ends_with("norm m_normal.png\n"));
  EXPECT_EQ(load_photo(folder / "m_normal.png").width, 2);

  mesh.roughness_metalness = mesh.texture;
  const tinygltf::Model model = saved_glb();
  EXPECT_EQ(attribute(model, "TANGENT", 0), (Vec3{1, 0, 0}));
  EXPECT_EQ(model.materials.at(0).normalTexture.index, 1);
  EXPECT_EQ(model.materials[0].pbrMetallicRoughness.metallicRoughnessTexture.index, 2);
  EXPECT_TRUE(model.extensionsUsed.empty());
}

TEST_F(MeshFile, PlyIsBinary) {
  const std::string ply = saved("m.PLY");
  EXPECT_TRUE(ply.starts_with("ply\nformat binary_little_endian 1.0\nelement vertex 3\n"));
  const std::string body = ply.substr(ply.find("end_header\n") + 11);
  ASSERT_EQ(body.size(), 3U * 27 + 13);
  EXPECT_EQ(stored<Vec3>(&body[27]), (Vec3{2, 0, 1}));
  EXPECT_EQ(stored<Srgb8>(&body[27 + 24]), (Srgb8{0, 128, 0}));
  EXPECT_EQ(stored<Face>(&body[82]), (Face{0, 1, 2}));
}

TEST_F(MeshFile, PointsHaveNoFaces) {
  mesh.faces.clear();
  EXPECT_EQ(saved("m.ply").find("element face"), std::string::npos);
  EXPECT_EQ(saved_glb().meshes[0].primitives[0].mode, TINYGLTF_MODE_POINTS);
}

TEST_F(MeshFile, ObjHoldsVertexColors) {
  const std::string obj = saved("m.obj");
  EXPECT_NE(obj.find("\nv 2 0 1 0.000 0.502 0.000\n"), std::string::npos);
  EXPECT_TRUE(obj.ends_with("\nf 1//1 2//2 3//3\n"));
  EXPECT_FALSE(std::filesystem::exists(folder / "m.mtl"));
}

TEST_F(MeshFile, ObjNamesItsMaterialAndTexture) {
  add_texture();
  const std::string obj = saved("my mesh.obj");
  EXPECT_TRUE(obj.starts_with("mtllib my_mesh.mtl\n"));
  EXPECT_NE(obj.find("vt 0.750000 0.750000\n"), std::string::npos);  // OBJ's v points up.
  EXPECT_TRUE(text_of("my_mesh.mtl").ends_with("map_Kd my_mesh_texture.png\n"));
  EXPECT_EQ(load_photo(folder / "my_mesh_texture.png").at(1, 0).rgb, (Vec3{0, 1, 0}));
}

TEST_F(MeshFile, ANoisyTextureReadsBackExactly) {
  add_texture();
  Random random(3, 0);
  mesh.texture = {70, std::vector<Srgb8>(std::size_t{70} * 70)};
  for (Srgb8& texel : mesh.texture.texels) {
    for (std::uint8_t& channel : texel) channel = static_cast<std::uint8_t>(random.below(256));
  }
  saved("m.obj");
  const Photo photo = load_photo(folder / "m_texture.png");
  for (std::size_t i = 0; i < mesh.texture.texels.size(); ++i) {
    ASSERT_EQ(stored<Srgb8>(&photo.bytes.at(4 * i)), mesh.texture.texels[i]);
  }
}

TEST_F(MeshFile, GlbHasLinearColorsOrAnEmbeddedTexture) {
  EXPECT_NEAR(attribute(saved_glb(), "COLOR_0", 1).y, 0.2159, 1e-3);
  add_texture();
  const tinygltf::Model model = saved_glb();
  EXPECT_EQ(attribute(model, "POSITION", 2), (Vec3{0, 3, 1}));
  ASSERT_EQ(model.images.size(), 1U);
  EXPECT_EQ(stored<Srgb8>(&model.images[0].image.at(4)), (Srgb8{0, 255, 0}));
}

TEST_F(MeshFile, GlbStandsUpright) {
  for (const Vec3d up : {Vec3d{0, 0, 1}, Vec3d{0, 1, 0}, Vec3d{0, -1, 0}, Vec3d{0.6, -0.8, 0}}) {
    mesh.up = up;
    const std::vector<double> q = saved_glb().nodes[0].rotation;
    const Vec3d axis{q.at(0), q.at(1), q.at(2)};
    const Vec3d turned = up + 2.0 * cross(axis, cross(axis, up) + up * q.at(3));
    EXPECT_LT(length(turned - Vec3d{0, 1, 0}), 1e-9);
  }
}

TEST_F(MeshFile, KeepsDetailFarFromTheOrigin) {
  for (Vec3d& position : mesh.positions) position += {400000.001, 5e6, 0};
  EXPECT_NE(saved("m.obj").find("v 400002.001 5000000 1 "), std::string::npos);
  EXPECT_NE(saved("m.ply").find("property double x"), std::string::npos);
  const tinygltf::Model model = saved_glb();
  EXPECT_NEAR(model.nodes[1].translation.at(0) + attribute(model, "POSITION", 1).x, 400002.001,
              1e-6);
}

TEST_F(MeshFile, RefusesOtherFormats) {
  EXPECT_TRUE(
      testing::fails_with(".glb, .obj, .ply or .stl", [&] { check_mesh_writable("m.fbx"); }));
}

}  // namespace
}  // namespace hashlight
