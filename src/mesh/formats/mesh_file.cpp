#include <algorithm>
#include <cctype>

#include "core/fail.h"
#include "core/file.h"
#include "core/json_node.h"
#include "core/names.h"
#include "math/scalar.h"
#include "mesh/checks.h"
#include "mesh/formats/formats.h"

namespace hashlight {
namespace {

enum class MeshFormat : std::uint8_t { kGlb, kObj, kPly, kStl };

MeshFormat mesh_format(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension == ".glb") return MeshFormat::kGlb;
  if (extension == ".obj") return MeshFormat::kObj;
  if (extension == ".ply") return MeshFormat::kPly;
  if (extension == ".stl") return MeshFormat::kStl;
  fail("{}: not a format for meshes or points; end the name in .glb, .obj, .ply or .stl",
       file.string());
}

}  // namespace

Vec3d far_origin(const Mesh& mesh) {
  double reach = 0;
  for (const Vec3d p : mesh.positions) reach = greater(reach, length(p - mesh.positions[0]));
  return reach > 0 && length(mesh.positions[0]) > 100 * reach ? mesh.positions[0] : Vec3d{};
}

Srgb8 texel_at(const Texture& texture, Vec2 uv) {
  const auto index = [&](float share) {
    const float within = share > 0 ? lesser(share, 1.0F) : 0;
    return lesser(static_cast<int>(within * texture.size), texture.size - 1);
  };
  return texture.texels[index(uv.y) * texture.size + index(uv.x)];
}

bool holds_texture(const std::filesystem::path& file) {
  const MeshFormat format = mesh_format(file);
  return format == MeshFormat::kGlb || format == MeshFormat::kObj;
}

std::vector<std::filesystem::path> companion_files(const std::filesystem::path& file) {
  if (mesh_format(file) != MeshFormat::kObj) return {};
  // To OBJ, a space separates two file names.
  std::string stem = file.stem().string();
  std::ranges::replace(stem, ' ', '_');
  return {file.parent_path() / (stem + ".mtl"), file.parent_path() / (stem + "_texture.png"),
          file.parent_path() / (stem + "_normal.png")};
}

void check_mesh_writable(const std::filesystem::path& file) {
  mesh_format(file);
  check_writable(file);
}

void save_mesh(const std::filesystem::path& file, const Mesh& mesh) {
  const MeshFormat format = mesh_format(file);
  if (mesh.positions.empty()) fail("{}: the mesh is empty; make one first", file.string());
  if (format == MeshFormat::kStl) {
    if (mesh.faces.empty()) fail("{}: STL holds no points; end the name in .ply", file.string());
    with_source(file.string(), [&] { check_mesh(mesh, {.normals = false, .colors = false}); });
    return write_file_atomically(file, encode_stl(mesh));
  }
  const bool needs_normals = format != MeshFormat::kObj || !mesh.faces.empty();
  with_source(file.string(), [&] { check_mesh(mesh, {.normals = needs_normals}); });
  if (format != MeshFormat::kObj) {
    write_file_atomically(file, format == MeshFormat::kGlb ? encode_glb(mesh) : encode_ply(mesh));
    return;
  }
  const std::vector<std::filesystem::path> beside = companion_files(file);
  if (!mesh.uvs.empty()) {
    write_file_atomically(beside[1], encode_texture_png(mesh.texture));
    const bool has_detail = mesh.normal_map.size != 0;
    if (has_detail) write_file_atomically(beside[2], encode_texture_png(mesh.normal_map));
    write_file_atomically(beside[0], encode_mtl(beside[1].filename().string(),
                                                has_detail ? beside[2].filename().string() : ""));
  }
  write_file_atomically(file, encode_obj(mesh, beside[0].filename().string()));
}

}  // namespace hashlight
