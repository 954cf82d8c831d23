#include <fmt/format.h>

#include "mesh/formats/formats.h"

namespace hashlight {

FileBytes encode_ply(const Mesh& mesh) {
  const bool precise = !(far_origin(mesh) == Vec3d{});
  FileBytes bytes;
  append_text(bytes, fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {0}\n"
                                 "property {1} x\nproperty {1} y\nproperty {1} z\n"
                                 "property float nx\nproperty float ny\nproperty float nz\n"
                                 "property uchar red\nproperty uchar green\nproperty uchar blue\n",
                                 mesh.positions.size(), precise ? "double" : "float"));
  if (!mesh.faces.empty()) {
    append_text(bytes, fmt::format("element face {}\nproperty list uchar int vertex_indices\n",
                                   mesh.faces.size()));
  }
  append_text(bytes, "end_header\n");

  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    if (precise) {
      append_value(bytes, mesh.positions[i]);
    } else {
      append_value(bytes, mesh.positions[i].as<float>());
    }
    append_value(bytes, mesh.normals[i]);
    append_value(bytes, mesh.uvs.empty() ? mesh.colors[i] : texel_at(mesh.texture, mesh.uvs[i]));
  }
  for (const Face& face : mesh.faces) {
    bytes.push_back(3);
    append_value(bytes, face);
  }
  return bytes;
}

}  // namespace hashlight
