#include <fmt/format.h>

#include "device/parallel.h"
#include "mesh/formats/formats.h"

namespace hashlight {
namespace {

template <typename Line>
void append_lines(FileBytes& bytes, std::size_t count, const Line& line) {
  const auto parts = parallel_lists<std::uint8_t>(
      count, 1 << 14, [&](std::size_t i, FileBytes& part) { append_text(part, line(i)); });
  for (const FileBytes& part : parts) append_array<std::uint8_t>(bytes, part);
}

}  // namespace

FileBytes encode_obj(const Mesh& mesh, const std::string& material_file) {
  const bool textured = !mesh.uvs.empty();
  const int digits = far_origin(mesh) == Vec3d{} ? 7 : 15;
  FileBytes bytes;
  if (textured) append_text(bytes, fmt::format("mtllib {}\nusemtl surface\n", material_file));
  append_lines(bytes, mesh.positions.size(), [&](std::size_t i) {
    const auto [x, y, z] = mesh.positions[i];
    const std::string place = fmt::format("v {1:.{0}g} {2:.{0}g} {3:.{0}g}", digits, x, y, z);
    if (textured) return place + '\n';
    const auto [r, g, b] = mesh.colors[i];
    return fmt::format("{} {:.3f} {:.3f} {:.3f}\n", place, r / 255.0, g / 255.0, b / 255.0);
  });
  append_lines(bytes, mesh.uvs.size(), [&](std::size_t i) {
    return fmt::format("vt {:.6f} {:.6f}\n", mesh.uvs[i].x, 1 - mesh.uvs[i].y);
  });
  append_lines(bytes, mesh.normals.size(), [&](std::size_t i) {
    const auto [x, y, z] = mesh.normals[i];
    return fmt::format("vn {:.4f} {:.4f} {:.4f}\n", x, y, z);
  });
  append_lines(bytes, mesh.faces.size(), [&](std::size_t i) {
    const auto [a, b, c] = mesh.faces[i];
    return textured ? fmt::format("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", a + 1, b + 1, c + 1)
                    : fmt::format("f {0}//{0} {1}//{1} {2}//{2}\n", a + 1, b + 1, c + 1);
  });
  return bytes;
}

FileBytes encode_mtl(const std::string& texture_file, const std::string& normal_file) {
  FileBytes bytes;
  append_text(
      bytes, fmt::format("newmtl surface\nKd 1 1 1\nKs 0 0 0\nillum 1\nmap_Kd {}\n", texture_file));
  if (!normal_file.empty()) append_text(bytes, fmt::format("norm {}\n", normal_file));
  return bytes;
}

}  // namespace hashlight
