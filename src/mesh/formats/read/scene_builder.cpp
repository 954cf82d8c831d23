#include "mesh/formats/read/scene_builder.h"

#include <algorithm>
#include <cstring>

#include "core/fail.h"
#include "core/host_memory.h"
#include "core/json_node.h"
#include "core/names.h"
#include "image/codec/linear.h"
#include "image/srgb.h"
#include "math/scalar.h"

namespace hashlight {
namespace {

template <typename Channel>
LinearImage linear_texels(const Photo& photo, Encoding encoding) {
  constexpr int kFull = std::numeric_limits<Channel>::max();
  std::vector<float> values(kFull + 1);
  for (int i = 0; i <= kFull; ++i) {
    const float share = photo.format.range * static_cast<float>(i) / kFull;
    values[i] = encoding == Encoding::kSrgb ? srgb_to_linear(share) : share;
  }
  LinearImage image = LinearImage::filled(photo.width, photo.height, {});
  for (std::size_t i = 0; i < image.texels.size(); ++i) {
    Channel rgba[4];
    std::memcpy(rgba, &photo.bytes[i * sizeof rgba], sizeof rgba);
    image.texels[i] = {{values[rgba[0]], values[rgba[1]], values[rgba[2]]},
                       static_cast<float>(rgba[3]) / kFull};
  }
  return image;
}

LinearImage decode_texture(Bytes bytes, Encoding encoding) {
  const PhotoHeader header = read_photo_header(bytes);
  if (header.width > 0) check_room_for_texels(header.width, header.height);
  const Photo photo = decode_photo(bytes, {.as_data = true});  // As glTF asks.
  if (holds_floats(bytes)) encoding = Encoding::kSrgb;  // Decoding has encoded its linear values.
  return photo.format.wide ? linear_texels<std::uint16_t>(photo, encoding)
                           : linear_texels<std::uint8_t>(photo, encoding);
}

/// Keeps `values` empty, or as long as the positions.
template <typename T>
void add_attribute(std::vector<T>& values, std::size_t index, const std::optional<T>& value,
                   T neutral) {
  if (!value && values.empty()) return;
  values.resize(index, neutral);
  values.push_back(value.value_or(neutral));
}

}  // namespace

void SceneBuilder::check_room(double vertices, double faces) {
  const double bytes = 100 * vertices + 200 * faces;
  if (vertices > 3e8 || faces > 1e8 ||
      bytes > static_cast<double>(available_memory().value_or(UINT64_MAX))) {
    fail("{:.0f} vertices and {:.0f} faces do not fit in memory; simplify the mesh", vertices,
         faces);
  }
}

std::uint32_t SceneBuilder::add_vertex(const FileVertex& vertex) {
  const std::size_t index = scene.positions.size();
  constexpr double kFarOut = 1e4;  // From here on, floats are coarser than a thousandth.
  if (index == 0 && length(vertex.position) > kFarOut) scene.origin = vertex.position;
  const Vec3d offset = vertex.position - scene.origin;
  const Vec2 uv = vertex.uv.value_or(Vec2{});
  if (!(length(offset) < 1e8 && length(vertex.position) < 1e14 && length(uv) < 1e8)) {
    fail("a vertex's coordinates are not finite, or too large; correct the mesh");
  }
  scene.positions.push_back(offset.as<float>());
  // A normal that is no direction leaves the face flat.
  const auto usable = [](Vec3 v) {
    return length(v) > 0 && length(v) < 1e18 ? normalize(v) : Vec3{};
  };
  const auto share = [](float v) { return v > 0 ? lesser(v, 1.0F) : 0; };
  add_attribute(scene.normals, index,
                vertex.normal ? std::optional(usable(*vertex.normal)) : std::nullopt, {});
  add_attribute(scene.colors, index,
                vertex.color ? std::optional(each(*vertex.color, share)) : std::nullopt, {1, 1, 1});
  add_attribute(scene.uvs, index, vertex.uv, {});
  return index;
}

void SceneBuilder::add_face(Face face, std::uint32_t material) {
  scene.faces.push_back(face);
  scene.face_materials.push_back(material);
}

int SceneBuilder::add_texture(const std::string& name, Encoding encoding,
                              const std::function<std::vector<std::uint8_t>()>& read) {
  const auto [place, is_new] = textures_.try_emplace({name, encoding}, scene.textures.size());
  if (is_new) {
    const std::vector<std::uint8_t> bytes = read();
    scene.textures.push_back(with_source(name, [&] { return decode_texture(bytes, encoding); }));
  }
  return place->second;
}

void SceneBuilder::warn(const std::string& message) {
  constexpr std::size_t kMostWarnings = 20;
  if (warnings_.size() < kMostWarnings && std::ranges::count(warnings_, message) == 0) {
    warnings_.push_back(message);
  }
}

LoadedMesh SceneBuilder::finish() && {
  if (scene.faces.empty()) fail("it holds no triangles; export the surface as faces");
  return {std::move(scene), std::move(warnings_)};
}

std::filesystem::path companion_path(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path stated = tidy_path(name);
  std::error_code ignored;
  const bool has_moved =
      !exists(folder / stated, ignored) && is_regular_file(folder / stated.filename(), ignored);
  return folder / (has_moved ? stated.filename() : stated);
}

bool is_mesh_file(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  return extension == ".glb" || extension == ".gltf" || extension == ".obj";
}

LoadedMesh load_mesh_file(const std::filesystem::path& file) {
  try {
    LoadedMesh loaded = extension_of(file) == ".obj" ? read_obj(file) : read_gltf(file);
    for (std::string& warning : loaded.warnings)
      warning = fmt::format("{}: {}", file.string(), warning);
    return loaded;
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(file.string() + ':')) throw;
    fail("{}: {}", file.string(), error.what());
  }
}

}  // namespace hashlight
