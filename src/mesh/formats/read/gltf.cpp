// A glTF scene's nodes and primitives, flattened into one mesh.
#include <algorithm>
#include <numeric>
#include <utility>

#include "core/text.h"
#include "math/matrix.h"
#include "math/rotation.h"
#include "mesh/formats/read/gltf_document.h"

namespace hashlight {
namespace {

constexpr std::string_view kKnownExtensions[] = {
    "KHR_materials_emissive_strength", "KHR_materials_ior",    "KHR_materials_specular",
    "KHR_materials_transmission",      "KHR_materials_unlit",  "KHR_materials_volume",
    "KHR_mesh_quantization",           "KHR_texture_transform"};

enum PrimitiveMode : std::uint8_t { kTriangles = 4, kStrip, kFan };

struct Affine {
  Mat3d linear;
  Vec3d shift;

  Vec3d operator*(Vec3d point) const { return linear * point + shift; }
  Affine operator*(const Affine& inner) const {
    return {linear * inner.linear, *this * inner.shift};
  }
};

Affine transform_of(const JsonNode& node) {
  if (node["matrix"]) {
    const auto m = numbers_or<16>(node["matrix"], {});
    return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
  }
  const auto [x, y, z] = numbers_or<3>(node["translation"], {0, 0, 0});
  const auto scale = numbers_or<3>(node["scale"], {1, 1, 1});
  const QuaternionParts turn = numbers_or<4>(node["rotation"], {0, 0, 0, 1});
  if (!(std::inner_product(turn.begin(), turn.end(), turn.begin(), 0.0) > 1e-12)) {
    node["rotation"].refuse("is no rotation; export the file again");
  }
  const Mat3d rotation = rotation_from_parts(turn);
  return {{rotation.x * scale[0], rotation.y * scale[1], rotation.z * scale[2]}, {x, y, z}};
}

class GltfReader {
 public:
  explicit GltfReader(const std::filesystem::path& file)
      : document_(file), root_(document_.root()) {}

  LoadedMesh read() && {
    if (!root_["asset"]["version"].text().starts_with("2.")) fail("it is not glTF 2; convert it");
    check_extensions();
    builder_.scene.up = {0, 1, 0};
    const std::vector<Instance> instances = find_instances();
    check_room(instances);
    for (const Instance& instance : instances) {
      const JsonNode primitives = root_["meshes"].at(instance.mesh)["primitives"];
      for (std::size_t i = 0; i < primitives.size(); ++i)
        add_primitive(primitives.at(i), instance.transform);
    }
    return std::move(builder_).finish();
  }

 private:
  struct Instance {
    std::size_t mesh = 0;
    Affine transform;
  };

  void check_extensions() {
    for (const bool required : {true, false}) {
      const JsonNode names = root_[required ? "extensionsRequired" : "extensionsUsed"];
      for (std::size_t i = 0; i < names.size(); ++i) {
        if (std::ranges::count(kKnownExtensions, names.at(i).text()) > 0) continue;
        const std::string name = printable(names.at(i).text());
        if (required)
          fail("it requires the extension {}, which is not supported; export it without", name);
        builder_.warn(fmt::format("the extension {} is ignored", name));
      }
    }
  }

  /// Hashlight's own meshes hang under a node that turns them upright. Without that turn, the
  /// dataset's cameras apply.
  bool turns_upright(const JsonNode& node) const {
    const JsonNode generator = root_["asset"]["generator"];
    return generator && generator.json() == "Hashlight" && node["name"] &&
           node["name"].json() == "upright";
  }

  std::vector<Instance> find_instances() {
    std::vector<Instance> instances;
    if (root_["scenes"].size() == 0) {
      for (std::size_t i = 0; i < root_["meshes"].size(); ++i) instances.push_back({i});
      return instances;
    }
    std::vector<bool> reached(root_["nodes"].size());
    std::vector<std::pair<JsonNode, Affine>> lists{
        {(root_["scene"] ? document_.follow(root_["scene"], "scenes")
                         : root_["scenes"].at(0))["nodes"],
         {}}};
    while (!lists.empty()) {
      const auto [list, parent] = lists.back();
      lists.pop_back();
      for (std::size_t i = 0; i < list.size(); ++i) {
        const std::size_t index = document_.index(list.at(i), "nodes");
        const JsonNode node = root_["nodes"].at(index);
        if (reached[index])
          node.refuse("has two parents, or is its own ancestor; export the file again");
        reached[index] = true;
        Affine transform = parent * transform_of(node);
        if (turns_upright(node)) {
          builder_.scene.up = transpose(std::exchange(transform, {}).linear) * Vec3d{0, 1, 0};
        }
        if (node["skin"]) builder_.warn("skins are ignored, so meshes are in their bind pose");
        if (node["mesh"]) instances.push_back({document_.index(node["mesh"], "meshes"), transform});
        lists.emplace_back(node["children"], transform);
      }
    }
    return instances;
  }

  /// Instances can make a small file a huge mesh.
  void check_room(const std::vector<Instance>& instances) const {
    std::map<std::size_t, double> copies;
    for (const Instance& instance : instances) ++copies[instance.mesh];
    const auto count = [&](const JsonNode& reference) {
      return reference ? document_.follow(reference, "accessors")["count"].number({0, 1e15}) : 0;
    };
    double vertices = 0, faces = 0;
    for (const auto& [mesh, times] : copies) {
      const JsonNode primitives = root_["meshes"].at(mesh)["primitives"];
      for (std::size_t i = 0; i < primitives.size(); ++i) {
        const double own = count(primitives.at(i)["attributes"]["POSITION"]);
        vertices += times * std::max(own, 1.0);
        faces += times * std::max(own, count(primitives.at(i)["indices"])) / 3;
      }
    }
    SceneBuilder::check_room(vertices, faces);
  }

  /// Returns its index in the scene.
  std::uint32_t add_material(const JsonNode& reference) {
    const std::size_t index = reference ? document_.index(reference, "materials") : SIZE_MAX;
    const auto [place, is_new] = materials_.try_emplace(index, mappings_.size());
    if (is_new) {
      const GltfMaterial made =
          read_gltf_material(document_, root_["materials"].at(index), builder_);
      builder_.scene.materials.push_back(made.material);
      mappings_.push_back(made.mapping.value_or(UvMapping{}));
    }
    return place->second;
  }

  /// Returns how many there are.
  std::size_t add_vertices(const JsonNode& attributes, const Affine& transform,
                           const UvMapping& mapping) {
    const GltfArray positions = document_.array(attributes["POSITION"], 3);
    const auto attribute = [&](const std::string& name, std::size_t components) {
      GltfArray array =
          attributes[name] ? document_.array(attributes[name], components) : GltfArray{};
      if (array.count != 0 && array.count != positions.count) {
        attributes[name].refuse("has another count than POSITION; export the file again");
      }
      return array;
    };
    const GltfArray normals = attribute("NORMAL", 3), colors = attribute("COLOR_0", 3);
    const GltfArray uvs = attribute(fmt::format("TEXCOORD_{}", mapping.set), 2);
    const auto [x, y, z] = transform.linear;
    const Mat3d cofactors{cross(y, z), cross(z, x), cross(x, y)};
    const double side = determinant(transform.linear) < 0 ? -1 : 1;
    for (std::size_t i = 0; i < positions.count; ++i) {
      FileVertex vertex{transform * positions[i]};
      if (normals.count > 0) vertex.normal = normalize(cofactors * normals[i] * side).as<float>();
      if (colors.count > 0) vertex.color = colors[i].as<float>();
      if (uvs.count > 0) vertex.uv = mapping.apply(uvs[i]);
      builder_.add_vertex(vertex);
    }
    return positions.count;
  }

  bool has_vertex_alpha(const JsonNode& colors) const {
    return colors && document_.follow(colors, "accessors")["type"].text() == "VEC4";
  }

  void add_primitive(const JsonNode& primitive, const Affine& transform) {
    const auto mode = primitive["mode"] ? primitive["mode"].integer({0, kFan}) : int{kTriangles};
    if (mode < kTriangles || !primitive["attributes"]["POSITION"]) {
      return builder_.warn("points and lines are not shown");
    }
    const std::uint32_t material = add_material(primitive["material"]);
    if (builder_.scene.materials[material].alpha_mode != AlphaMode::kOpaque &&
        has_vertex_alpha(primitive["attributes"]["COLOR_0"])) {
      builder_.warn("the alpha of vertex colours is ignored");
    }
    const std::size_t first = builder_.scene.positions.size();
    const std::size_t count = add_vertices(primitive["attributes"], transform, mappings_[material]);
    const JsonNode stated = primitive["indices"];
    const GltfArray indices = stated ? document_.array(stated, 1) : GltfArray{count};
    if (mode == kTriangles && indices.count % 3 != 0) {
      primitive.refuse(fmt::format(
          "has {} corners, which make no whole triangles; export the file again", indices.count));
    }
    const auto vertex = [&](std::size_t i) {
      const double index = stated ? indices[i].x : static_cast<double>(i);
      if (!(index >= 0 && index < static_cast<double>(count))) {
        stated.refuse(
            fmt::format("holds the index {} for {} vertices; export the file again", index, count));
      }
      return static_cast<std::uint32_t>(first + static_cast<std::size_t>(index));
    };
    const bool mirrored = determinant(transform.linear) < 0;
    for (std::size_t i = 0; i + 2 < indices.count; i += mode == kTriangles ? 3 : 1) {
      Face face{vertex(mode == kFan ? 0 : i), vertex(i + 1), vertex(i + 2)};
      if (mirrored != (mode == kStrip && i % 2 == 1)) std::swap(face[1], face[2]);
      builder_.add_face(face, material);
    }
  }

  GltfDocument document_;
  JsonNode root_;
  SceneBuilder builder_;
  std::map<std::size_t, std::uint32_t> materials_;  ///< From the file's index to the scene's.
  std::vector<UvMapping> mappings_;                 ///< For each of the scene's.
};

}  // namespace

LoadedMesh read_gltf(const std::filesystem::path& file) { return GltfReader(file).read(); }

}  // namespace hashlight
