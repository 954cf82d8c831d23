// What the readers of mesh files share. Their errors name the cause; the caller adds the file.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "hashlight/mesh_scene.h"

namespace hashlight {

/// How a texture's 8 or 16 bits are meant.
enum class Encoding : std::uint8_t { kSrgb, kLinear };

struct FileVertex {
  Vec3d position;
  std::optional<Vec3> normal, color;
  std::optional<Vec2> uv;
};

/// Collects a file's content. An attribute that only some vertices have gets its neutral value at
/// the others.
class SceneBuilder {
 public:
  MeshScene scene;

  /// Throws unless the memory that is left holds a mesh of this size and its BVH.
  static void check_room(double vertices, double faces);

  /// Returns its index.
  std::uint32_t add_vertex(const FileVertex& vertex);
  void add_face(Face face, std::uint32_t material);
  /// Decodes the bytes that `read` gives, unless an image of that name has been. Returns its index.
  int add_texture(const std::string& name, Encoding encoding,
                  const std::function<std::vector<std::uint8_t>()>& read);
  /// A warning that has been given is not repeated.
  void warn(const std::string& message);

  LoadedMesh finish() &&;

 private:
  std::map<std::pair<std::string, Encoding>, int> textures_;
  std::vector<std::string> warnings_;
};

/// The file that a mesh file in `folder` means by `name`, as another system may have written it:
/// with backslashes, or with a folder that the file has since left.
std::filesystem::path companion_path(const std::filesystem::path& folder, const std::string& name);

LoadedMesh read_gltf(const std::filesystem::path& file);
LoadedMesh read_obj(const std::filesystem::path& file);
/// Adds the materials of an MTL file to the scene, and their indices to `by_name`.
void read_mtl(const std::filesystem::path& file, SceneBuilder& builder,
              std::map<std::string, std::uint32_t>& by_name);

}  // namespace hashlight
