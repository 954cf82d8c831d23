#include "mesh/formats/read/gltf_document.h"

#include <tiny_gltf.h>

#include <charconv>
#include <cstring>

#include "core/file.h"
#include "core/json.h"
#include "core/readers.h"
#include "image/codec/codec.h"

namespace hashlight {
namespace {

constexpr Range kByteCount{0, 1e15};

std::size_t count_or_zero(const JsonNode& node) { return node ? node.integer(kByteCount) : 0; }

/// The next chunk of a GLB file, which must be of this type.
std::vector<std::uint8_t> read_chunk(BinaryReader& reader, std::uint32_t type) {
  const auto size = reader.read<std::uint32_t>();
  if (reader.read<std::uint32_t>() != type) reader.refuse("a chunk is of the wrong type");
  std::vector<std::uint8_t> bytes(reader.checked_count(size, 1));
  if (size > 0) reader.read_bytes(bytes.data(), size);
  return bytes;
}

/// Undoes escapes such as %20.
std::string unescaped(const std::string& uri) {
  std::string text;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    std::uint8_t code = 0;
    const bool is_escape = uri[i] == '%' && i + 2 < uri.size() &&
                           std::from_chars(&uri[i + 1], &uri[i + 3], code, 16).ptr == &uri[i + 3];
    text += is_escape ? static_cast<char>(code) : uri[i];
    if (is_escape) i += 2;
  }
  return text;
}

template <typename Component>
std::vector<double> read_components(const JsonNode& place, Bytes bytes, std::size_t stride,
                                    bool normalized, std::size_t count, std::size_t components) {
  const std::size_t offset = count_or_zero(place["byteOffset"]),
                    size = components * sizeof(Component);
  if (stride == 0) stride = size;
  if (stride < size || offset + (count - 1) * stride + size > bytes.size()) {
    place.refuse("reaches past the end of its buffer view; export the file again");
  }
  const double full =
      normalized && std::is_integral_v<Component> ? std::numeric_limits<Component>::max() : 1;
  std::vector<double> values(count * components);
  for (std::size_t i = 0; i < values.size(); ++i) {
    Component value{};
    std::memcpy(&value, &bytes[offset + i / components * stride + i % components * sizeof value],
                sizeof value);
    values[i] = value / full;
  }
  return values;
}

}  // namespace

GltfDocument::GltfDocument(const std::filesystem::path& file) : folder_(file.parent_path()) {
  if (!has_text_at(read_file(file, 4), 0, "glTF")) {
    json_ = read_json(file);
    return;
  }
  BinaryReader reader(file);
  reader.skip(4);
  if (reader.read<std::uint32_t>() != 2) reader.refuse("the GLB version is not 2");
  reader.skip(4);
  constexpr std::uint32_t kJsonChunk = 0x4e4f534a, kBinaryChunk = 0x004e4942;
  json_ = parse_json(file, read_chunk(reader, kJsonChunk));
  if (const JsonNode first = root()["buffers"].at(0); first && !first["uri"]) {
    buffers_[0] = read_chunk(reader, kBinaryChunk);
  }
}

std::size_t GltfDocument::index(const JsonNode& reference, std::string_view list) const {
  const std::size_t place = reference.integer(kByteCount), size = root()[list].size();
  if (place >= size) {
    reference.refuse(
        fmt::format("is {}, but there are {} {}; export the file again", place, size, list));
  }
  return place;
}

std::vector<std::uint8_t> GltfDocument::uri_bytes(const JsonNode& uri) const {
  const std::string& text = uri.text();
  if (!text.starts_with("data:")) return read_file(companion_path(folder_, unescaped(text)));
  std::vector<std::uint8_t> bytes;
  std::string media_type;
  if (!tinygltf::DecodeDataURI(&bytes, media_type, text, 0, false)) {
    uri.refuse("holds data that is not base64, or of an unknown type; export the file again");
  }
  return bytes;
}

Bytes GltfDocument::view_bytes(const JsonNode& reference) {
  const JsonNode view = follow(reference, "bufferViews");
  const std::size_t buffer = index(view["buffer"], "buffers");
  if (!buffers_.contains(buffer)) buffers_[buffer] = uri_bytes(root()["buffers"].at(buffer)["uri"]);
  const Bytes bytes = buffers_[buffer];
  const std::size_t offset = count_or_zero(view["byteOffset"]),
                    size = view["byteLength"].integer(kByteCount);
  if (offset + size > bytes.size())
    view.refuse("reaches past the end of its buffer; copy or export the file again");
  return bytes.subspan(offset, size);
}

std::vector<std::uint8_t> GltfDocument::image_bytes(const JsonNode& image) {
  if (image["uri"]) return uri_bytes(image["uri"]);
  const Bytes bytes = view_bytes(image["bufferView"]);
  return {bytes.begin(), bytes.end()};
}

std::vector<double> GltfDocument::elements(const JsonNode& place, const JsonNode& component_type,
                                           bool normalized, std::size_t count,
                                           std::size_t components) {
  const Bytes bytes = view_bytes(place["bufferView"]);
  const JsonNode stride = follow(place["bufferView"], "bufferViews")["byteStride"];
  const auto read = [&](auto component) {
    return read_components<decltype(component)>(place, bytes, stride ? stride.integer({0, 252}) : 0,
                                                normalized, count, components);
  };
  switch (component_type.integer(kByteCount)) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read(std::int8_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read(std::uint8_t{});
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read(std::int16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read(std::uint16_t{});
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read(std::uint32_t{});
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read(float{});
    default:
      component_type.refuse("is none of glTF's; export the file again");
  }
}

GltfArray GltfDocument::array(const JsonNode& reference, std::size_t least_components) {
  const JsonNode accessor = follow(reference, "accessors"), sparse = accessor["sparse"];
  GltfArray array{static_cast<std::size_t>(accessor["count"].integer({1, 1e9})),
                  1 + accessor["type"].choice({"SCALAR", "VEC2", "VEC3", "VEC4"})};
  if (array.components < least_components) accessor["type"].refuse("has too few components");
  const bool normalized = accessor["normalized"] && accessor["normalized"].boolean();
  const JsonNode type = accessor["componentType"];
  // Zeros take no room in the file, so a few bytes could ask for all the memory.
  constexpr std::size_t kMostZeros = 1 << 20;
  if (accessor["bufferView"] || array.count > kMostZeros) {
    array.values = elements(accessor, type, normalized, array.count, array.components);
  }
  array.values.resize(array.count * array.components);
  if (!sparse) return array;

  const std::size_t count = sparse["count"].integer({1, 1e9});
  const std::vector<double> places =
      elements(sparse["indices"], sparse["indices"]["componentType"], false, count, 1);
  const std::vector<double> values =
      elements(sparse["values"], type, normalized, count, array.components);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(places[i] >= 0 && places[i] < static_cast<double>(array.count))) {
      sparse.refuse("has an index past the accessor's end; export the file again");
    }
    std::copy_n(&values[i * array.components], array.components,
                &array.values[static_cast<std::size_t>(places[i]) * array.components]);
  }
  return array;
}

}  // namespace hashlight
