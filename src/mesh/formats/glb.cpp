#include <tiny_gltf.h>

#include <sstream>

#include "core/fail.h"
#include "image/srgb.h"
#include "math/rotation.h"
#include "math/scalar.h"
#include "mesh/formats/formats.h"

namespace hashlight {
namespace {

/// A model with one buffer, to which arrays are added.
class GltfBuilder {
 public:
  GltfBuilder() { model.buffers.emplace_back(); }

  template <typename T>
  int add_view(std::span<const T> values, int target) {
    FileBytes& bytes = model.buffers[0].data;
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = bytes.size();
    view.byteLength = values.size_bytes();
    view.target = target;
    append_array(bytes, values);
    bytes.resize(round_up<std::size_t>(bytes.size(), 4));
    return static_cast<int>(model.bufferViews.size()) - 1;
  }

  /// `T` consists of two, three or four floats.
  template <typename T>
  int add_attribute(const std::vector<T>& values) {
    constexpr std::array kTypes{TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3, TINYGLTF_TYPE_VEC4};
    return add_accessor(add_view<T>(values, TINYGLTF_TARGET_ARRAY_BUFFER), values.size(),
                        kTypes[sizeof(T) / sizeof(float) - 2], TINYGLTF_COMPONENT_TYPE_FLOAT);
  }

  int add_positions(const Mesh& mesh, Vec3d origin) {
    std::vector<Vec3> positions;
    std::vector<double> low(3, 1e300);
    std::vector<double> high(3, -1e300);
    for (const Vec3d position : mesh.positions) {
      const auto [x, y, z] = positions.emplace_back((position - origin).as<float>());
      for (int axis = 0; const double value : {x, y, z}) {
        low[axis] = lesser(low[axis], value);
        high[axis] = greater(high[axis], value);
        ++axis;
      }
    }
    const int accessor = add_attribute(positions);
    model.accessors[accessor].minValues = low;
    model.accessors[accessor].maxValues = high;
    return accessor;
  }

  int add_indices(const std::vector<Face>& faces) {
    return add_accessor(add_view<Face>(faces, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER),
                        3 * faces.size(), TINYGLTF_TYPE_SCALAR,
                        TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  }

  void add_material(const Mesh& mesh) {
    tinygltf::Material& material = model.materials.emplace_back();
    tinygltf::PbrMetallicRoughness& pbr = material.pbrMetallicRoughness;
    material.doubleSided = true;  // A capture has gaps, through which its back shows.
    if (!mesh.uvs.empty()) {
      pbr.baseColorTexture.index = add_texture(mesh.texture);
      material.normalTexture.index = add_texture(mesh.normal_map);
      pbr.metallicRoughnessTexture.index = add_texture(mesh.roughness_metalness);
    }
    if (pbr.metallicRoughnessTexture.index >= 0) return;
    // The colours hold the scene's light already.
    const std::string unlit = "KHR_materials_unlit";
    model.extensionsUsed = {unlit};
    material.extensions[unlit] = tinygltf::Value(tinygltf::Value::Object());
    pbr.metallicFactor = 0;
  }

  tinygltf::Model model;

 private:
  /// Returns its index, or −1 if it is empty.
  int add_texture(const Texture& texture) {
    if (texture.size == 0) return -1;
    const int png = add_view<std::uint8_t>(encode_texture_png(texture), 0);
    tinygltf::Image& image = model.images.emplace_back();
    image.bufferView = png;
    image.mimeType = "image/png";
    return model.textures.emplace_back().source = static_cast<int>(model.images.size()) - 1;
  }

  int add_accessor(int view, std::size_t count, int type, int component_type) {
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = view;
    accessor.count = count;
    accessor.type = type;
    accessor.componentType = component_type;
    return static_cast<int>(model.accessors.size()) - 1;
  }
};

std::vector<Vec3> linear_colors(const std::vector<Srgb8>& colors) {
  std::vector<Vec3> linear;
  for (const auto& [r, g, b] : colors) {
    linear.push_back(each(Vector3<std::uint8_t>{r, g, b}.as<float>(),
                          [](float v) { return lesser(srgb_to_linear(v / 255), 1.0F); }));
  }
  return linear;
}

/// glTF's tangents end in the sign of their frame.
std::vector<std::array<float, 4>> right_handed(const std::vector<Vec3>& tangents) {
  std::vector<std::array<float, 4>> signed_tangents;
  for (const auto& [x, y, z] : tangents) signed_tangents.push_back({x, y, z, 1});
  return signed_tangents;
}

/// The shortest turn from `up` to glTF's, +y, as the quaternion (x, y, z, w).
std::vector<double> upright(Vec3d up) {
  const QuaternionParts parts = quaternion_parts(turn_between(up, {0, 1, 0}));
  return {parts.begin(), parts.end()};
}

}  // namespace

FileBytes encode_glb(const Mesh& mesh) {
  GltfBuilder builder;
  const Vec3d origin = far_origin(mesh);
  tinygltf::Primitive primitive;
  primitive.attributes["POSITION"] = builder.add_positions(mesh, origin);
  primitive.attributes["NORMAL"] = builder.add_attribute(mesh.normals);
  if (mesh.uvs.empty()) {
    primitive.attributes["COLOR_0"] = builder.add_attribute(linear_colors(mesh.colors));
  } else {
    primitive.attributes["TEXCOORD_0"] = builder.add_attribute(mesh.uvs);
    if (mesh.normal_map.size != 0) {
      primitive.attributes["TANGENT"] = builder.add_attribute(right_handed(mesh.tangents));
    }
  }
  primitive.mode = mesh.faces.empty() ? TINYGLTF_MODE_POINTS : TINYGLTF_MODE_TRIANGLES;
  if (!mesh.faces.empty()) primitive.indices = builder.add_indices(mesh.faces);
  primitive.material = 0;
  builder.add_material(mesh);

  tinygltf::Model& model = builder.model;
  model.asset.generator = "Hashlight";
  model.meshes.emplace_back().primitives = {primitive};
  model.nodes.resize(2);
  model.nodes[0].name = "upright";
  model.nodes[0].rotation = upright(normalize(mesh.up));
  model.nodes[0].children = {1};
  model.nodes[1].name = "surface";
  model.nodes[1].translation = {origin.x, origin.y, origin.z};
  model.nodes[1].mesh = 0;
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;

  std::ostringstream stream;
  constexpr std::size_t kRoom = 0xffff0000;  // GLB counts its bytes in 32 bits.
  if (model.buffers[0].data.size() > kRoom ||
      !tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, true)) {
    fail("the mesh does not fit in a GLB file; allow fewer faces, or write PLY");
  }
  FileBytes bytes;
  append_text(bytes, stream.view());
  return bytes;
}

}  // namespace hashlight
