// The container of glTF 2.0: its JSON, and the bytes and arrays that the JSON points to.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "core/json_node.h"
#include "mesh/formats/read/scene_builder.h"

namespace hashlight {

/// An accessor's elements, with normalised integers scaled.
struct GltfArray {
  std::size_t count = 0, components = 0;
  std::vector<double> values;

  /// The first three components of an element; 0 for those that it lacks.
  Vec3d operator[](std::size_t index) const {
    const double* const v = &values[index * components];
    return {v[0], components > 1 ? v[1] : 0, components > 2 ? v[2] : 0};
  }
};

class GltfDocument {
 public:
  /// Takes a .gltf or a .glb file.
  explicit GltfDocument(const std::filesystem::path& file);

  JsonNode root() const { return JsonNode(json_); }
  /// The place in a top-level list that `reference` names, and the entry there.
  std::size_t index(const JsonNode& reference, std::string_view list) const;
  JsonNode follow(const JsonNode& reference, std::string_view list) const {
    return root()[list].at(index(reference, list));
  }

  /// An accessor, whose elements must have at least `least_components`.
  GltfArray array(const JsonNode& reference, std::size_t least_components);
  std::vector<std::uint8_t> image_bytes(const JsonNode& image);

 private:
  std::vector<std::uint8_t> uri_bytes(const JsonNode& uri) const;
  std::span<const std::uint8_t> view_bytes(const JsonNode& reference);
  /// Reads `count` elements from the buffer view and offset that `place` states.
  std::vector<double> elements(const JsonNode& place, const JsonNode& component_type,
                               bool normalized, std::size_t count, std::size_t components);

  std::filesystem::path folder_;
  nlohmann::json json_;
  std::map<std::size_t, std::vector<std::uint8_t>> buffers_;  ///< Those that have been read.
};

/// A list of `N` numbers, or `fallback` if it is missing.
template <std::size_t N>
std::array<double, N> numbers_or(const JsonNode& list, std::array<double, N> fallback,
                                 Range range = {}) {
  if (!list) return fallback;
  if (list.size() != N) list.refuse(fmt::format("must hold {} numbers", N));
  for (std::size_t i = 0; i < N; ++i) fallback[i] = list.at(i).number(range);
  return fallback;
}

/// A `KHR_texture_transform`, and which of a primitive's texture coordinates it applies to.
struct UvMapping {
  std::int64_t set = 0;
  std::array<double, 2> offset{0, 0}, scale{1, 1};
  double rotation = 0;

  Vec2 apply(Vec3d uv) const;
  bool operator==(const UvMapping&) const = default;
};

struct GltfMaterial {
  Material material;
  std::optional<UvMapping> mapping;  ///< That of its first texture, which all of them get.
};

/// Adds the material's textures to `builder`. A missing node gives glTF's default material.
GltfMaterial read_gltf_material(GltfDocument& document, const JsonNode& material,
                                SceneBuilder& builder);

}  // namespace hashlight
