#include "math/rotation.h"
#include "mesh/formats/formats.h"

namespace hashlight {

FileBytes encode_stl(const Mesh& mesh) {
  constexpr std::size_t kHeaderBytes = 80;
  // Printers build along +z, and the format has only floats.
  const Mat3d upright = turn_between(normalize(mesh.up), {0, 0, 1});
  const Vec3d origin = far_origin(mesh);
  const auto place = [&](std::uint32_t vertex) {
    return upright * (mesh.positions[vertex] - origin);
  };

  FileBytes bytes;
  append_text(bytes, "Hashlight");
  bytes.resize(kHeaderBytes);
  append_value(bytes, static_cast<std::uint32_t>(mesh.faces.size()));
  for (const Face& face : mesh.faces) {
    const Vec3d a = place(face[0]), b = place(face[1]), c = place(face[2]);
    const Vec3d area = cross(b - a, c - a);
    for (const Vec3d vector : {length(area) > 0 ? normalize(area) : area, a, b, c}) {
      append_value(bytes, vector.as<float>());
    }
    append_value(bytes, std::uint16_t{0});
  }
  return bytes;
}

}  // namespace hashlight
