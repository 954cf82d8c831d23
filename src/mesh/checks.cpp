#include "mesh/checks.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "core/fail.h"

namespace hashlight {

void check_mesh(const Mesh& mesh, MeshNeeds needs) {
  const std::size_t vertices = mesh.positions.size();
  const auto check_count = [&](std::string_view name, std::size_t count, bool needed) {
    if (count == vertices || (count == 0 && !needed)) return;
    fail("the mesh has {} positions and {} {}; give each vertex one", vertices, count, name);
  };
  check_count("normals", mesh.normals.size(), needs.normals);
  check_count("colors", mesh.colors.size(), needs.colors && mesh.uvs.empty());
  check_count("uvs", mesh.uvs.size(), false);

  check_count("tangents", mesh.tangents.size(), mesh.normal_map.size != 0);

  const auto check_texture = [](std::string_view name, const Texture& texture, bool needed) {
    const auto& [side, texels] = texture;
    if (side >= (needed ? 1 : 0) && texels.size() == std::size_t{1} * side * side) return;
    fail("the mesh's {} has a size of {} and {} texels; give it a square of them", name, side,
         texels.size());
  };
  check_texture("texture", mesh.texture, needs.colors && !mesh.uvs.empty());
  check_texture("normal map", mesh.normal_map, false);
  check_texture("roughness and metalness", mesh.roughness_metalness, false);
  if (!std::ranges::all_of(mesh.positions, [](Vec3d p) { return std::isfinite(length(p)); }) ||
      !std::ranges::all_of(mesh.uvs, [](Vec2 uv) { return std::isfinite(uv.x + uv.y); })) {
    fail("the mesh has a position or a uv that is not finite; remove that vertex");
  }
  if (!std::isnormal(length(mesh.up))) fail("the mesh's up is no direction; give it an axis");
  for (std::size_t i = 0; i < mesh.faces.size(); ++i) {
    if (const std::uint32_t last = std::ranges::max(mesh.faces[i]); last >= vertices) {
      fail("face {} of the mesh names vertex {}, but there are {}; count them from 0", i, last,
           vertices);
    }
  }
}

}  // namespace hashlight
