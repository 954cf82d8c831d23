// Wavefront's materials, with the extension for physically based ones that Blender writes.
#include <algorithm>

#include "core/fail.h"
#include "core/file.h"
#include "core/readers.h"
#include "core/text.h"
#include "math/scalar.h"
#include "mesh/formats/read/scene_builder.h"

namespace hashlight {
namespace {

/// What a file says of one material.
struct MtlEntry {
  Material material{.albedo = {0.8F, 0.8F, 0.8F}};
  std::optional<Vec3> diffuse, emission;
  std::optional<float> roughness;
  float specular = 0, shininess = 0, opacity = 1, illumination = 2;

  Material finished() const {
    Material made = material;
    // A map replaces the colour in the programs that write a black or a grey one beside it.
    if (made.albedo_texture.index >= 0) {
      made.albedo = {1, 1, 1};
    } else if (diffuse) {
      made.albedo = *diffuse;
    }
    made.emission = emission.value_or(Vec3{});
    if (made.emission_texture.index >= 0 && made.emission == Vec3{}) made.emission = {1, 1, 1};
    // A Phong exponent n matches α = √(2 / (n + 2)).
    made.roughness = roughness.value_or(std::pow(2 / (shininess + 2), 0.25F));
    made.transmission = 1 - opacity;
    if (illumination == 7 || illumination == 6) {
      made.type = MaterialType::kSmoothDielectric;
    } else if (roughness || made.metalness > 0 || opacity < 1 ||
               (specular > 0 && illumination >= 2)) {
      made.type = MaterialType::kMetallicRoughness;
    }
    return made;
  }
};

class MtlReader {
 public:
  MtlReader(const std::filesystem::path& file, SceneBuilder& builder)
      : folder_(file.parent_path()), lines_(file), builder_(builder) {}

  void read(std::map<std::string, std::uint32_t>& by_name) {
    std::vector<Material>& materials = builder_.scene.materials;
    std::optional<MtlEntry> entry;
    while (lines_.next_line()) {
      const std::string_view keyword = lines_.word();
      if (keyword == "newmtl") {
        by_name[std::string(lines_.rest())] = materials.size();
        materials.emplace_back();
        entry = MtlEntry{};
      } else if (entry) {
        read_statement(keyword, *entry);
      } else {
        lines_.refuse("a value comes before the first newmtl");
      }
      materials.back() = entry->finished();
    }
  }

 private:
  float number(double low, double high) {
    const double value = lines_.number();
    if (std::isnan(value)) lines_.refuse("a value is not a number");
    return static_cast<float>(clamp(value, low, high));
  }

  Vec3 color(double high) {
    const float red = number(0, high);
    if (lines_.rest().empty() || lines_.rest().starts_with('#')) return {red, red, red};
    return {red, number(0, high), number(0, high)};
  }

  /// Options such as "-s 1 1 1" come before the name, which may have blanks in it.
  TextureUse texture(Encoding encoding) {
    Wrap wrap = Wrap::kRepeat;
    while (lines_.rest().starts_with('-')) {
      const std::string_view option = lines_.word(), value = lines_.word();
      if (option == "-clamp") {
        wrap = value == "on" ? Wrap::kClamp : Wrap::kRepeat;
      } else if (option != "-bm") {
        builder_.warn(fmt::format("the texture option {} is ignored", printable(option)));
      }
      while (parse_number(lines_.rest().substr(0, lines_.rest().find_first_of(" \t"))))
        lines_.word();
    }
    if (lines_.rest().empty()) return {};
    const std::filesystem::path file = companion_path(folder_, std::string(lines_.rest()));
    return {builder_.add_texture(file.string(), encoding, [&] { return read_file(file); }), wrap,
            wrap};
  }

  void read_statement(std::string_view keyword, MtlEntry& entry) {
    if (keyword == "Kd") entry.diffuse = color(1);
    if (keyword == "Ke") entry.emission = color(1e9);
    if (keyword == "Ks") entry.specular = max_component(color(1));
    if (keyword == "Ns") entry.shininess = number(0, 1e6);
    if (keyword == "Ni") entry.material.ior = number(1, 1000);
    if (keyword == "Pr") entry.roughness = number(0, 1);
    if (keyword == "Pm") entry.material.metalness = number(0, 1);
    if (keyword == "d") entry.opacity = number(0, 1);
    if (keyword == "illum") entry.illumination = number(0, 10);
    if (keyword == "map_Kd") {
      entry.material.albedo_texture = texture(Encoding::kSrgb);
    } else if (keyword == "map_Ke") {
      entry.material.emission_texture = texture(Encoding::kSrgb);
    } else if (keyword == "norm") {
      entry.material.normal_texture = texture(Encoding::kLinear);
    } else if (keyword.starts_with("map_") || keyword == "bump" || keyword == "disp") {
      builder_.warn(fmt::format("a material's {} is ignored", printable(keyword)));
    }
  }

  std::filesystem::path folder_;
  LineReader lines_;
  SceneBuilder& builder_;
};

}  // namespace

void read_mtl(const std::filesystem::path& file, SceneBuilder& builder,
              std::map<std::string, std::uint32_t>& by_name) {
  MtlReader(file, builder).read(by_name);
}

}  // namespace hashlight
