// Wavefront's materials, with the extension for physically based ones that Blender writes.
#include <algorithm>

#include "core/fail.h"
#include "core/file.h"
#include "core/names.h"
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
  float specular = 0, shininess = 0, illumination = 2;
  std::filesystem::path albedo_map, alpha_map;

  bool takes_alpha_from_albedo() const { return !alpha_map.empty() && alpha_map == albedo_map; }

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
    if (illumination == 7 || illumination == 6) {
      made.type = MaterialType::kSmoothDielectric;
      return made;
    }
    if (roughness || made.metalness > 0 || (specular > 0 && illumination >= 2)) {
      made.type = MaterialType::kMetallicRoughness;
    }
    if (made.alpha < 1 || takes_alpha_from_albedo()) made.alpha_mode = AlphaMode::kBlend;
    return made;
  }
};

class MtlReader {
 public:
  MtlReader(const std::filesystem::path& file, SceneBuilder& builder)
      : folder_(file.parent_path()), lines_(file), builder_(builder) {}

  void read(std::map<std::string, std::uint32_t>& by_name) {
    std::vector<Material>& materials = builder_.scene.materials;
    std::vector<MtlEntry> entries;
    while (lines_.next_line()) {
      const std::string keyword = lower_case(std::string(lines_.word()));
      if (keyword == "newmtl") {
        by_name[std::string(lines_.rest())] = materials.size() + entries.size();
        entries.emplace_back();
      } else if (!entries.empty()) {
        read_statement(keyword, entries.back());
      } else {
        lines_.refuse("a value comes before the first newmtl");
      }
    }
    for (const MtlEntry& entry : entries) {
      if (!entry.alpha_map.empty() && !entry.takes_alpha_from_albedo()) {
        builder_.warn("a material's map_d is ignored, since it is not its map_Kd");
      }
      materials.push_back(entry.finished());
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

  /// Options such as "-s 1 1 1" come before a map's name.
  Wrap read_map_options() {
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
    return wrap;
  }

  /// The rest of the line, which may have blanks in it. Empty if the line names no file.
  std::filesystem::path map_file() const {
    return lines_.rest().empty() ? "" : companion_path(folder_, std::string(lines_.rest()));
  }

  TextureUse texture(Encoding encoding) {
    const Wrap wrap = read_map_options();
    const std::filesystem::path file = map_file();
    if (file.empty()) return {};
    return {builder_.add_texture(file.string(), encoding, [&] { return read_file(file); }), wrap,
            wrap};
  }

  /// `keyword` is in lower case.
  void read_statement(std::string_view keyword, MtlEntry& entry) {
    if (keyword == "kd") entry.diffuse = color(1);
    if (keyword == "ke") entry.emission = color(1e9);
    if (keyword == "ks") entry.specular = max_component(color(1));
    if (keyword == "ns") entry.shininess = number(0, 1e6);
    if (keyword == "ni") entry.material.ior = number(1, 1000);
    if (keyword == "pr") entry.roughness = number(0, 1);
    if (keyword == "pm") entry.material.metalness = number(0, 1);
    if (keyword == "d") entry.material.alpha = number(0, 1);
    if (keyword == "illum") entry.illumination = number(0, 10);
    if (keyword == "map_kd") {
      entry.material.albedo_texture = texture(Encoding::kSrgb);
      entry.albedo_map = map_file();
    } else if (keyword == "map_d") {
      read_map_options();
      entry.alpha_map = map_file();
    } else if (keyword == "map_ke") {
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
