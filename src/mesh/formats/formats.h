// Encoders, one file a format. They make bytes, and the caller writes them.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hashlight/mesh.h"

namespace hashlight {

static_assert(std::endian::native == std::endian::little, "values are written as they are stored");

using FileBytes = std::vector<std::uint8_t>;

template <typename T>
void append_array(FileBytes& bytes, std::span<const T> values) {
  const std::size_t at = bytes.size();
  bytes.resize(at + values.size_bytes());
  if (!values.empty()) std::memcpy(&bytes[at], values.data(), values.size_bytes());
}
template <typename T>
void append_value(FileBytes& bytes, const T& value) {
  append_array(bytes, std::span(&value, 1));
}
inline void append_text(FileBytes& bytes, std::string_view text) {
  append_array<char>(bytes, text);
}

/// A point of the mesh if it lies so far out that floats would blur it, as a georeferenced one
/// does; otherwise zero.
Vec3d far_origin(const Mesh& mesh);

/// The colour of the texel under a texture coordinate.
Srgb8 texel_at(const Texture& texture, Vec2 uv);

FileBytes encode_glb(const Mesh& mesh);
FileBytes encode_ply(const Mesh& mesh);
/// `material_file` is used if there is a texture.
FileBytes encode_obj(const Mesh& mesh, const std::string& material_file);
/// `normal_file` may be empty.
FileBytes encode_mtl(const std::string& texture_file, const std::string& normal_file);
FileBytes encode_stl(const Mesh& mesh);

FileBytes encode_texture_png(const Texture& texture);

}  // namespace hashlight
