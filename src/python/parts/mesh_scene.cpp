#include "python/parts/mesh_scene.h"

#include <climits>

#include "python/parts/arrays.h"

namespace hashlight::python {
namespace {

using namespace py::literals;

// Each is in the order of its enumeration.
constexpr std::string_view kMaterialTypes[] = {"lambert",
                                               "conductor",
                                               "smooth_dielectric",
                                               "rough_dielectric",
                                               "rough_plastic",
                                               "metallic_roughness",
                                               "unlit"};
constexpr std::string_view kWraps[] = {"repeat", "clamp", "mirror"};
constexpr std::string_view kAlphaModes[] = {"opaque", "mask", "blend"};

template <typename T>
using MaterialMember = std::pair<const char*, T Material::*>;
constexpr MaterialMember<float> kMaterialNumbers[] = {{"roughness", &Material::roughness},
                                                      {"metalness", &Material::metalness},
                                                      {"normal_scale", &Material::normal_scale},
                                                      {"ior", &Material::ior},
                                                      {"specular", &Material::specular},
                                                      {"transmission", &Material::transmission},
                                                      {"alpha", &Material::alpha},
                                                      {"alpha_cutoff", &Material::alpha_cutoff}};
constexpr MaterialMember<Vec3> kMaterialColors[] = {{"albedo", &Material::albedo},
                                                    {"emission", &Material::emission}};
constexpr MaterialMember<TextureUse> kMaterialTextures[] = {
    {"albedo_texture", &Material::albedo_texture},
    {"emission_texture", &Material::emission_texture},
    {"roughness_metalness_texture", &Material::roughness_metalness_texture},
    {"normal_texture", &Material::normal_texture}};

TextureUse texture_use_from(const Keywords& keywords) {
  TextureUse use;
  keywords.read("index", use.index, 0, INT_MAX);
  keywords.choose("wrap_u", use.wrap_u, kWraps);
  keywords.choose("wrap_v", use.wrap_v, kWraps);
  keywords.read("nearest", use.nearest);
  return use;
}

py::object texture_use_members(const TextureUse& use) {
  if (use.index < 0) return py::none();
  return py::dict("index"_a = use.index, "wrap_u"_a = kWraps[static_cast<int>(use.wrap_u)],
                  "wrap_v"_a = kWraps[static_cast<int>(use.wrap_v)], "nearest"_a = use.nearest);
}

template <typename Number, typename T>
py::array rows_of(std::vector<T> rows) {
  const Shape shape{std::ssize(rows), sizeof(T) / sizeof(Number)};
  return to_numpy<Number>(std::move(rows), shape);
}

}  // namespace

LinearImage image_from(const Keywords& keywords, const char* name) {
  const Array<float> image = keywords.array<float>(name, {-1, -1, 4});
  // The library refuses a size that is not that of the texels.
  return {static_cast<int>(image.shape(1)), static_cast<int>(image.shape(0)),
          vectors_from<Texel>(keywords, name, {-1, -1, 4})};
}

py::array array_of(LinearImage image) {
  return to_numpy<float>(std::move(image.texels), {image.height, image.width, 4});
}

Vec3 vector_from(const Keywords& keywords, const char* name) {
  return vectors_from<Vec3>(keywords, name, {3}).front();
}

py::array array_of(Vec3 vector) { return to_numpy<float>(std::vector{vector}, {3}); }

py::object array_of(std::vector<Vec3> vectors) {
  return vectors.empty() ? py::object(py::none()) : rows_of<float>(std::move(vectors));
}

Material material_from(const py::dict& members) {
  const Keywords keywords(members);
  Material material;
  keywords.choose("type", material.type, kMaterialTypes);
  keywords.choose("alpha_mode", material.alpha_mode, kAlphaModes);
  keywords.read("thin_walled", material.thin_walled);
  for (const auto& [name, number] : kMaterialNumbers)
    keywords.read(name, material.*number, -1e30, 1e30);
  for (const auto& [name, color] : kMaterialColors) material.*color = vector_from(keywords, name);
  for (const auto& [name, use] : kMaterialTextures) {
    if (keywords.has(name)) material.*use = texture_use_from(Keywords(keywords[name]));
  }
  return material;
}

py::dict members_of(const Material& material) {
  py::dict members("type"_a = kMaterialTypes[static_cast<int>(material.type)],
                   "alpha_mode"_a = kAlphaModes[static_cast<int>(material.alpha_mode)],
                   "thin_walled"_a = material.thin_walled);
  for (const auto& [name, number] : kMaterialNumbers) members[name] = material.*number;
  for (const auto& [name, color] : kMaterialColors) {
    members[name] = py::tuple(array_of(material.*color).attr("tolist")());
  }
  for (const auto& [name, use] : kMaterialTextures)
    members[name] = texture_use_members(material.*use);
  return members;
}

MeshScene mesh_scene_from(const py::dict& members) {
  const Keywords keywords(members);
  MeshScene scene{.positions = vectors_from<Vec3>(keywords, "positions", {-1, 3}),
                  .faces = vectors_from<Face, std::uint32_t>(keywords, "faces", {-1, 3}),
                  .face_materials =
                      vectors_from<std::uint32_t, std::uint32_t>(keywords, "face_materials", {-1}),
                  .origin = vectors_from<Vec3d, double>(keywords, "origin", {3}).front(),
                  .up = vectors_from<Vec3d, double>(keywords, "up", {3}).front()};
  const py::ssize_t count = std::ssize(scene.positions);
  if (keywords.has("normals")) scene.normals = vectors_from<Vec3>(keywords, "normals", {count, 3});
  if (keywords.has("uvs")) scene.uvs = vectors_from<Vec2>(keywords, "uvs", {count, 2});
  if (keywords.has("colors")) scene.colors = vectors_from<Vec3>(keywords, "colors", {count, 3});
  for (const py::handle material : keywords["materials"]) {
    scene.materials.push_back(material_from(material.cast<py::dict>()));
  }
  for (const py::handle texture : keywords["textures"]) {
    scene.textures.push_back(image_from(Keywords(py::dict("texture"_a = texture)), "texture"));
  }
  return scene;
}

py::dict members_of(MeshScene scene) {
  py::list materials, textures;
  for (const Material& material : scene.materials) materials.append(members_of(material));
  for (LinearImage& texture : scene.textures) textures.append(array_of(std::move(texture)));
  const auto tuple_of_three = [](Vec3d v) { return py::make_tuple(v.x, v.y, v.z); };
  const Shape faces{std::ssize(scene.faces)};
  return py::dict(
      "positions"_a = rows_of<float>(std::move(scene.positions)),
      "faces"_a = rows_of<std::uint32_t>(std::move(scene.faces)),
      "normals"_a = array_of(std::move(scene.normals)),
      "uvs"_a = scene.uvs.empty() ? py::object(py::none()) : rows_of<float>(scene.uvs),
      "colors"_a = array_of(std::move(scene.colors)),
      "face_materials"_a = to_numpy<std::uint32_t>(std::move(scene.face_materials), faces),
      "materials"_a = materials, "textures"_a = textures, "origin"_a = tuple_of_three(scene.origin),
      "up"_a = tuple_of_three(scene.up));
}

}  // namespace hashlight::python
