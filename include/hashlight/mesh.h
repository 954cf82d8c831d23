// Surfaces taken out of a model, and their files.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

#include "hashlight/camera.h"
#include "hashlight/picture.h"

namespace hashlight {

/// Three vertices, anticlockwise as seen from outside.
using Face = std::array<std::uint32_t, 3>;
using Srgb8 = std::array<std::uint8_t, 3>;

/// A square picture, in rows from the top.
struct Texture {
  int size = 0;
  std::vector<Srgb8> texels;
};

/// Indexed triangles in the dataset's units and axes; without faces, a point cloud. It has either
/// `colors`, or `uvs` and a `texture`.
struct Mesh {
  std::vector<Vec3d> positions;
  std::vector<Vec3> normals;
  std::vector<Srgb8> colors;
  std::vector<Vec2> uvs;  ///< From (0, 0) at the texture's top left to (1, 1).
  std::vector<Face> faces;
  Texture texture;
  Vec3d up{0, 0, 1};

  // A textured mesh may have these too.
  /// For each vertex, the unit direction in which u grows. The normal's cross product with it
  /// points up the texture.
  std::vector<Vec3> tangents;
  Texture normal_map;  ///< Linear and in tangent space, with green up. It needs `tangents`.
  /// Linear, with roughness in green and metalness in blue. With it, `texture` is the base colour
  /// of glTF's material. Without it, the colours hold the scene's light.
  Texture roughness_metalness;
};

/// Writes GLB, OBJ, binary PLY or binary STL, by the extension. A textured OBJ file has NAME.mtl,
/// NAME_texture.png and NAME_normal.png beside it. PLY holds no texture, so there it becomes vertex
/// colours. STL holds only the faces.
void save_mesh(const std::filesystem::path& file, const Mesh& mesh);
/// Throws now if `save_mesh` would fail later.
void check_mesh_writable(const std::filesystem::path& file);
/// Whether the format of `file` can hold a texture.
bool holds_texture(const std::filesystem::path& file);
/// The files that a textured mesh needs beside `file`.
std::vector<std::filesystem::path> companion_files(const std::filesystem::path& file);

enum class MeshLook : std::uint8_t { kColor, kClay };

/// Draws a mesh or a point cloud on the CPU, as a pinhole camera sees it.
Picture draw_mesh(const Mesh& mesh, const Camera& camera, MeshLook look = MeshLook::kColor);

}  // namespace hashlight
