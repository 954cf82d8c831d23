// Binary glTF with KHR_gaussian_splatting: a primitive of points, with an attribute for each part
// of a splat.
#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>
#include <utility>

#include "core/json_node.h"
#include "math/matrix.h"
#include "math/rotation.h"
#include "splats/formats/formats.h"
#include "splats/model/gaussian.h"
#include "splats/transform.h"

namespace hashlight::splats {
namespace {

using Json = nlohmann::json;

constexpr const char* kExtension = "KHR_gaussian_splatting";
constexpr std::uint32_t kGlbMagic = 0x46546c67, kJsonChunk = 0x4e4f534a, kBinaryChunk = 0x004e4942;
constexpr std::uint32_t kMostJsonBytes = 16 << 20;
constexpr int kFloatComponents = 5126;

/// An attribute, and the two ways between a splat and its numbers.
struct Attribute {
  using Values = std::array<float, 4>;

  std::string name;
  int size = 3;
  std::function<Values(const Splat&)> get;
  std::function<void(Splat&, const Values&)> set;

  std::string type() const { return size == 1 ? "SCALAR" : fmt::format("VEC{}", size); }
};

std::string harmonic_name(int degree, int number) {
  return fmt::format("{}:SH_DEGREE_{}_COEF_{}", kExtension, degree, number);
}

std::vector<Attribute> attributes_up_to(int degree) {
  using Values = Attribute::Values;
  const auto values = [](Vec3 v, float fourth = 0) { return Values{v.x, v.y, v.z, fourth}; };
  const auto vector = [](const Values& v) { return Vec3{v[0], v[1], v[2]}; };
  const std::string prefix = std::string(kExtension) + ':';
  std::vector<Attribute> list{
      {"POSITION", 3, [=](const Splat& s) { return values(s.shape.position); },
       [=](Splat& s, const Values& v) { s.shape.position = vector(v); }},
      {prefix + "ROTATION", 4,
       [=](const Splat& s) { return values(unit(s.shape.rotation).xyz, unit(s.shape.rotation).w); },
       [=](Splat& s, const Values& v) {
         s.shape.rotation = {v[3], vector(v)};
       }},
      {prefix + "SCALE", 3, [=](const Splat& s) { return values(scale_of(s.shape)); },
       [=](Splat& s, const Values& v) {
         s.shape.log_scale = each(vector(v), [](float side) { return std::log(side); });
       }},
      {prefix + "OPACITY", 1,
       [](const Splat& s) { return Values{opacity_of(s.shape.opacity_logit)}; },
       [](Splat& s, const Values& v) { s.shape.opacity_logit = logit_of(v[0]); }}};
  for (int band = 0; band <= degree; ++band) {
    for (int k = band * band; k < harmonics_up_to(band); ++k) {
      list.push_back({harmonic_name(band, k - band * band), 3,
                      [=](const Splat& s) { return values(s.colors.harmonics[k]); },
                      [=](Splat& s, const Values& v) { s.colors.harmonics[k] = vector(v); }});
    }
  }
  return list;
}

/// The text of the first chunk; empty if the file is no GLB.
std::string read_json_chunk(BinaryReader& in) {
  const auto [magic, version, size, length, type] = in.read<std::array<std::uint32_t, 5>>();
  if (magic != kGlbMagic || type != kJsonChunk || length > kMostJsonBytes) return {};
  std::string text(in.checked_count(length, 1), ' ');
  in.read_bytes(text.data(), text.size());
  return text;
}

bool is_splat_glb(const std::filesystem::path& file) {
  try {
    BinaryReader in(file);
    return read_json_chunk(in).find(kExtension) != std::string::npos;
  } catch (const Error&) {
    return false;
  }
}

std::size_t index_in(const JsonNode& node) { return node.integer({0, 4e9}); }
std::size_t index_or(const JsonNode& node, std::size_t usual) {
  return node ? index_in(node) : usual;
}

Vec3d vector_in(const JsonNode& list, std::size_t first = 0) {
  return {list.at(first).number(), list.at(first + 1).number(), list.at(first + 2).number()};
}

/// A node's own transform. Only one that keeps shapes can be applied to splats.
Similarity similarity_of(const JsonNode& node) {
  Mat3d linear;
  Vec3d shift;
  if (const JsonNode matrix = node["matrix"]) {
    linear = {vector_in(matrix, 0), vector_in(matrix, 4), vector_in(matrix, 8)};
    shift = vector_in(matrix, 12);
  }
  if (const JsonNode q = node["rotation"])
    linear = rotation_of_quaternion(q.at(3).number(), vector_in(q));
  if (node["scale"]) {
    const Vec3d scale = vector_in(node["scale"]);
    linear = {linear.x * scale.x, linear.y * scale.y, linear.z * scale.z};
  }
  if (node["translation"]) shift = vector_in(node["translation"]);
  const double scale = length(linear.x);
  const Mat3d rotation{linear.x / scale, linear.y / scale, linear.z / scale};
  if (!(length(cross(rotation.x, rotation.y) - rotation.z) + std::abs(length(rotation.y) - 1) +
            std::abs(determinant(rotation) - 1) <
        1e-3)) {
    node.refuse("mirrors or stretches the splats; apply the transform before exporting");
  }
  return {rotation, scale, shift};
}

class GlbReader {
 public:
  GlbReader(const Json& document, std::span<const std::uint8_t> binary, std::filesystem::path file)
      : root_(document), binary_(binary), file_(std::move(file)) {}

  /// The splats of all nodes of the default scene.
  SplatCloud read() {
    SplatCloud all;
    const JsonNode roots = root_["scenes"].at(index_or(root_["scene"], 0))["nodes"];
    for (std::size_t i = 0; i < roots.size(); ++i) append(all, read_node(roots.at(i), 0));
    return all;
  }

 private:
  static void append(SplatCloud& all, SplatCloud more) {
    all.degree = greater(all.degree, more.degree);
    if (all.splats.empty()) return all.splats.swap(more.splats);
    all.splats.insert(all.splats.end(), more.splats.begin(), more.splats.end());
  }

  SplatCloud read_node(const JsonNode& number, int depth) {
    if (depth > 64 || ++visits_ > 100'000) number.refuse("the nodes form a loop, or are too many");
    const JsonNode node = root_["nodes"].at(index_in(number));
    SplatCloud cloud;
    if (node["mesh"]) {
      const JsonNode primitives = root_["meshes"].at(index_in(node["mesh"]))["primitives"];
      for (std::size_t i = 0; i < primitives.size(); ++i, ++visits_) {
        if (primitives.at(i)["extensions"][kExtension]) {
          append(cloud, read_primitive(primitives.at(i)["attributes"]));
        }
      }
    }
    const JsonNode children = node["children"];
    for (std::size_t i = 0; i < children.size(); ++i)
      append(cloud, read_node(children.at(i), depth + 1));
    if (!cloud.splats.empty()) transform(cloud, similarity_of(node));
    return cloud;
  }

  SplatCloud read_primitive(const JsonNode& attributes) {
    SplatCloud cloud;
    while (cloud.degree < kMaxSplatDegree && attributes[harmonic_name(cloud.degree + 1, 0)]) {
      ++cloud.degree;
    }
    const JsonNode count = root_["accessors"].at(index_in(attributes["POSITION"]))["count"];
    // Meshes that many nodes share must not make much out of a small file.
    total_ += index_in(count);
    if (total_ > binary_.size() / 4) count.refuse("is more than the file holds; export it again");
    check_count(total_, file_);
    cloud.splats.resize(index_in(count));
    for (const Attribute& attribute : attributes_up_to(cloud.degree)) {
      read_attribute(root_["accessors"].at(index_in(attributes[attribute.name])), attribute,
                     cloud.splats);
    }
    return cloud;
  }

  void read_attribute(const JsonNode& accessor, const Attribute& attribute,
                      std::vector<Splat>& splats) const {
    if (index_in(accessor["componentType"]) != kFloatComponents || accessor["sparse"] ||
        accessor["type"].text() != attribute.type() || !accessor["bufferView"]) {
      accessor.refuse("does not hold plain floats; export the splats without compression");
    }
    const JsonNode view = root_["bufferViews"].at(index_in(accessor["bufferView"]));
    const std::size_t size = attribute.size * sizeof(float);
    const std::size_t stride = view["byteStride"] ? view["byteStride"].integer({4, 252}) : size;
    std::size_t place = index_or(view["byteOffset"], 0) + index_or(accessor["byteOffset"], 0);
    if (index_in(view["buffer"]) != 0 || index_in(accessor["count"]) != splats.size() ||
        place + stride * splats.size() + size > binary_.size() + stride) {
      accessor.refuse("does not match the file's data; copy or export it again");
    }
    for (Splat& splat : splats) {
      Attribute::Values values{};
      std::memcpy(values.data(), &binary_[std::exchange(place, place + stride)], size);
      attribute.set(splat, values);
    }
  }

  JsonNode root_;
  std::span<const std::uint8_t> binary_;
  std::filesystem::path file_;
  std::size_t visits_ = 0, total_ = 0;
};

FileContent read_glb(const std::filesystem::path& file) {
  BinaryReader in(file);
  const Json document = Json::parse(read_json_chunk(in), nullptr, /*allow_exceptions=*/false);
  const auto [length, type] = in.read<std::array<std::uint32_t, 2>>();
  if (!document.is_object() || type != kBinaryChunk) in.refuse("the glTF document is damaged");
  std::vector<std::uint8_t> binary(in.checked_count(length, 1));
  in.read_bytes(binary.data(), binary.size());
  return with_source(file.string(), [&] {
    const JsonNode extras = JsonNode(document)["asset"]["extras"];
    const bool has_notes = extras && extras.json().contains("hashlight");
    return FileContent{GlbReader(document, binary, file).read(),
                       has_notes ? extras["hashlight"].text() : ""};
  });
}

Json describe_glb(const FileContent& content, const std::vector<Attribute>& attributes) {
  const std::vector<Splat>& splats = content.cloud.splats;
  Json primitive{{"mode", 0}};
  primitive["extensions"][kExtension] = {{"kernel", "ellipse"},
                                         {"colorSpace", "srgb_rec709_display"}};
  Json document{{"asset", {{"version", "2.0"}, {"generator", "Hashlight"}}}, {"scene", 0}};
  if (!content.notes.empty()) document["asset"]["extras"]["hashlight"] = content.notes;
  std::size_t offset = 0;
  for (int number = 0; const Attribute& attribute : attributes) {
    const std::size_t size = splats.size() * attribute.size * sizeof(float);
    document["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", size}, {"target", 34962}});
    document["accessors"].push_back({{"bufferView", number},
                                     {"componentType", kFloatComponents},
                                     {"count", splats.size()},
                                     {"type", attribute.type()}});
    primitive["attributes"][attribute.name] = number++;
    offset += size;
  }
  for (float Vec3::*const axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto along = [&](const Splat& splat) { return splat.shape.position.*axis; };
    const auto [low, high] = std::ranges::minmax_element(splats, {}, along);
    document["accessors"][0]["min"].push_back(along(*low));
    document["accessors"][0]["max"].push_back(along(*high));
  }
  document["buffers"][0]["byteLength"] = offset;
  document["meshes"][0]["primitives"][0] = primitive;
  document["nodes"][0]["mesh"] = 0;
  document["scenes"][0]["nodes"][0] = 0;
  document["extensionsUsed"][0] = kExtension;
  return document;
}

void write_glb(const FileContent& content, std::ostream& out) {
  const std::vector<Attribute> attributes = attributes_up_to(content.cloud.degree);
  const Json document = describe_glb(content, attributes);
  std::string text = document.dump();
  text.resize(round_up<std::size_t>(text.size(), 4), ' ');
  const auto binary_size = document["buffers"][0]["byteLength"].get<std::size_t>();
  const std::size_t size = 28 + text.size() + binary_size;
  if (size > UINT32_MAX)
    fail("the splats do not fit in a GLB file; lower --max_splats, or write PLY");
  const auto words = [&](std::initializer_list<std::size_t> values) {
    put<std::uint32_t>(out, std::vector<std::uint32_t>(values.begin(), values.end()));
  };
  words({kGlbMagic, 2, size, text.size(), kJsonChunk});
  out << text;
  words({binary_size, kBinaryChunk});
  std::vector<float> column;
  for (const Attribute& attribute : attributes) {
    column.clear();
    for (const Splat& splat : content.cloud.splats) {
      const Attribute::Values values = attribute.get(splat);
      column.insert(column.end(), values.begin(), values.begin() + attribute.size);
    }
    put<float>(out, column);
  }
}

}  // namespace

const Format kGlbFormat{".glb", true, is_splat_glb, read_glb, write_glb};

}  // namespace hashlight::splats
