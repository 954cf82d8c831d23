// Triangles with physically based materials: what the path tracer renders.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "hashlight/linear_image.h"
#include "hashlight/mesh.h"

namespace hashlight {

enum class MaterialType : std::uint8_t {
  kLambert,
  kConductor,          ///< GGX, with the albedo as Schlick's reflectance at normal incidence.
  kSmoothDielectric,   ///< Glass. The albedo tints the light at each refraction.
  kRoughDielectric,    ///< The same with GGX facets.
  kRoughPlastic,       ///< A clear GGX coat over a Lambert base.
  kMetallicRoughness,  ///< glTF's material.
  kUnlit,              ///< Emits its albedo, and reflects nothing.
};

/// What a texture shows outside the unit square.
enum class Wrap : std::uint8_t { kRepeat, kClamp, kMirror };

/// How a material reads one of `MeshScene::textures`.
struct TextureUse {
  int index = -1;  ///< −1 for none.
  Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
  bool nearest = false;  ///< Otherwise it is interpolated bilinearly.
};

/// What a material's alpha means, as in glTF.
enum class AlphaMode : std::uint8_t {
  kOpaque,  ///< Nothing.
  kMask,    ///< Where it is under the cutoff, the face has a hole.
  kBlend,   ///< The share of rays that the face stops.
};

/// A texture multiplies the value beside it. Both sides of a face reflect and emit alike.
struct Material {
  MaterialType type = MaterialType::kLambert;
  Vec3 albedo{1, 1, 1};
  TextureUse albedo_texture;
  Vec3 emission;
  TextureUse emission_texture;
  float roughness = 0.5F;  ///< GGX's α is its square.
  float metalness = 0;
  TextureUse roughness_metalness_texture;  ///< Roughness in green, and metalness in blue.
  TextureUse normal_texture;               ///< In tangent space, from 0 to 1, with green up.
  float normal_scale = 1;
  float ior = 1.5F;  ///< The index of refraction behind the face, at least 1.

  // Only `kMetallicRoughness` heeds these and the metalness.
  float specular = 1;       ///< Scales the reflection of the part that is no metal.
  float transmission = 0;   ///< The share of that part's base that lets light through.
  bool thin_walled = true;  ///< Light that passes is not refracted.

  AlphaMode alpha_mode = AlphaMode::kOpaque;
  float alpha = 1;  ///< The alpha of `albedo_texture` multiplies it.
  float alpha_cutoff = 0.5F;
};

struct MeshScene {
  std::vector<Vec3> positions;
  // Each of these three is empty, or has an entry for each position.
  std::vector<Vec3> normals;  ///< Where they are missing or zero, faces are flat.
  std::vector<Vec2> uvs;      ///< From (0, 0) at a texture's top left to (1, 1).
  std::vector<Vec3> colors;   ///< Linear. They multiply the albedo.

  std::vector<Face> faces;
  std::vector<std::uint32_t> face_materials;  ///< An index into `materials` for each face.
  std::vector<Material> materials;
  std::vector<LinearImage> textures;

  /// Where the positions' zero lies in the cameras' frame. It keeps far coordinates exact.
  Vec3d origin;
  /// The direction that the top row of an environment map shows.
  Vec3d up{0, 0, 1};
};

struct LoadedMesh {
  MeshScene scene;
  std::vector<std::string> warnings;  ///< What the file holds that is not shown.
};

/// Whether `file` is named as a glTF, GLB or OBJ file.
bool is_mesh_file(const std::filesystem::path& file);
/// Reads one of those, with the buffers, materials and textures that it names.
LoadedMesh load_mesh_file(const std::filesystem::path& file);

}  // namespace hashlight
