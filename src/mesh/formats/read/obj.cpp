// Wavefront's OBJ, with the vertex colours that scanners add to it.
#include <algorithm>
#include <charconv>
#include <numeric>

#include "core/fail.h"
#include "core/readers.h"
#include "core/text.h"
#include "image/srgb.h"
#include "math/scalar.h"
#include "mesh/formats/read/scene_builder.h"

namespace hashlight {
namespace {

/// Cuts a polygon into triangles by clipping ears, so that it may be concave.
std::vector<Face> triangulated(std::vector<std::uint32_t> ring,
                               const std::vector<Vec3>& positions) {
  const auto turn = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return cross(positions[b] - positions[a], positions[c] - positions[a]).as<double>();
  };
  Vec3d normal;
  for (std::size_t i = 2; i < ring.size(); ++i) normal += turn(ring[0], ring[i - 1], ring[i]);
  const auto is_left = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    return dot(turn(a, b, c), normal) >= 0;
  };
  const auto is_ear = [&](const Face& ear) {
    return is_left(ear[0], ear[1], ear[2]) && std::ranges::none_of(ring, [&](std::uint32_t p) {
             return std::ranges::count(ear, p) == 0 && is_left(ear[0], ear[1], p) &&
                    is_left(ear[1], ear[2], p) && is_left(ear[2], ear[0], p);
           });
  };
  std::vector<Face> faces;
  // Once a whole round finds no ear, the polygon crosses itself, and any cut will do.
  for (std::size_t at = 0, tries = 0; ring.size() >= 3; at %= ring.size()) {
    const std::size_t tip = (at + 1) % ring.size();
    const Face ear{ring[at], ring[tip], ring[(at + 2) % ring.size()]};
    if (tries >= ring.size() || is_ear(ear)) {
      faces.push_back(ear);
      ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
      if (tries <= ring.size()) tries = 0;
    } else {
      ++at;
      ++tries;
    }
  }
  return faces;
}

class ObjReader {
 public:
  explicit ObjReader(const std::filesystem::path& file)
      : folder_(file.parent_path()), lines_(file) {
    const auto bytes = static_cast<double>(file_size(file));
    SceneBuilder::check_room(bytes / 200,
                             bytes / 100);  // Lines are seldom longer than this assumes.
  }

  LoadedMesh read() && {
    while (lines_.next_line()) read_statement(lines_.word());
    // A library may come after the faces that use it.
    std::vector<std::uint32_t> materials(used_.size());
    for (const auto& [name, use] : used_) materials[use] = material_named(name);
    for (std::uint32_t& material : builder_.scene.face_materials) material = materials[material];
    builder_.scene.up = {0, 1, 0};
    return std::move(builder_).finish();
  }

 private:
  /// A backslash at the end of a line continues the statement on the next.
  bool has_word() {
    while (lines_.rest() == "\\") {
      if (!lines_.next_line()) lines_.refuse("the file ends after a backslash");
    }
    return !lines_.rest().empty() && !lines_.rest().starts_with('#');
  }
  Vec3d vector() { return {lines_.number(), lines_.number(), lines_.number()}; }

  void read_statement(std::string_view keyword) {
    if (keyword == "v") {
      read_position();
    } else if (keyword == "vt") {
      const auto u = static_cast<float>(lines_.number());
      uvs_.push_back({u, 1 - static_cast<float>(has_word() ? lines_.number() : 0)});
    } else if (keyword == "vn") {
      normals_.push_back(vector().as<float>());
    } else if (keyword == "f") {
      read_face();
    } else if (keyword == "usemtl") {
      material_name_ = lines_.rest();
    } else if (keyword == "mtllib") {
      read_libraries();
    } else if (keyword == "l" || keyword == "p" || keyword == "curv" || keyword == "surf") {
      builder_.warn("points, lines and free-form surfaces are not shown");
    }
  }

  void read_position() {
    FileVertex& vertex = points_.emplace_back(FileVertex{vector()});
    if (!std::isfinite(length(vertex.position))) lines_.refuse("a coordinate is not finite");
    std::vector<double> more;
    while (has_word()) more.push_back(lines_.number());
    if (more.size() < 3) return;
    vertex.color = Vec3d{more[0], more[1], more[2]}.as<float>();
    if (max_component(*vertex.color) > 1.5F) full_color_ = 255;
  }

  /// One name may have blanks in it, or there may be several.
  void read_libraries() {
    std::error_code ignored;
    const std::filesystem::path whole = companion_path(folder_, std::string(lines_.rest()));
    if (exists(whole, ignored)) return read_mtl(whole, builder_, defined_);
    while (has_word())
      read_mtl(companion_path(folder_, std::string(lines_.word())), builder_, defined_);
  }

  /// From the start of a list of `count`, or from its end if it is negative.
  std::size_t index_in(std::string_view text, std::size_t count, std::string_view what) const {
    std::int64_t number = 0;
    const auto size = static_cast<std::int64_t>(count);
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number == 0 || number > size ||
        number < -size) {
      lines_.refuse(fmt::format("the index \"{}\" names none of the {} {} so far", printable(text),
                                count, what));
    }
    return number > 0 ? number - 1 : size + number;
  }

  /// `text` is "v", "v/vt", "v//vn" or "v/vt/vn".
  std::uint32_t corner(std::string_view text) {
    std::array<std::string_view, 3> parts;
    for (std::string_view& part : parts) {
      part = text.substr(0, text.find('/'));
      text.remove_prefix(std::min(part.size() + 1, text.size()));
    }
    const std::array<std::size_t, 3> key{
        index_in(parts[0], points_.size(), "vertices"),
        parts[1].empty() ? SIZE_MAX : index_in(parts[1], uvs_.size(), "texture coordinates"),
        parts[2].empty() ? SIZE_MAX : index_in(parts[2], normals_.size(), "normals")};
    const auto [place, is_new] = corners_.try_emplace(key);
    if (is_new) {
      FileVertex vertex = points_[key[0]];
      if (vertex.color) {
        vertex.color = each(*vertex.color / full_color_, [](float v) { return srgb_to_linear(v); });
      }
      if (key[1] != SIZE_MAX) vertex.uv = uvs_[key[1]];
      if (key[2] != SIZE_MAX) vertex.normal = normals_[key[2]];
      place->second = builder_.add_vertex(vertex);
    }
    return place->second;
  }

  void read_face() {
    constexpr std::size_t kMostCorners = 2048;
    std::vector<std::uint32_t> ring;
    while (has_word()) ring.push_back(corner(lines_.word()));
    if (ring.size() < 3 || ring.size() > kMostCorners) {
      lines_.refuse(
          fmt::format("a face has {} corners, and must have 3 to {}", ring.size(), kMostCorners));
    }
    const std::uint32_t use = used_.try_emplace(material_name_, used_.size()).first->second;
    for (const Face& face : triangulated(std::move(ring), builder_.scene.positions))
      builder_.add_face(face, use);
  }

  std::uint32_t material_named(const std::string& name) {
    if (const auto found = defined_.find(name); found != defined_.end()) return found->second;
    if (!name.empty())
      builder_.warn(fmt::format("no library defines the material \"{}\"", printable(name)));
    const float grey = builder_.scene.colors.empty() ? 0.8F : 1;
    builder_.scene.materials.push_back({.albedo = {grey, grey, grey}});
    return builder_.scene.materials.size() - 1;
  }

  std::filesystem::path folder_;
  LineReader lines_;
  SceneBuilder builder_;
  std::vector<FileVertex> points_;  ///< With their colours as the file states them.
  float full_color_ = 1;
  std::vector<Vec2> uvs_;
  std::vector<Vec3> normals_;
  std::map<std::array<std::size_t, 3>, std::uint32_t> corners_;  ///< To the scene's vertices.
  std::string material_name_;
  /// By name: the materials in the order in which faces use them, and in that of the scene.
  std::map<std::string, std::uint32_t> used_, defined_;
};

}  // namespace

LoadedMesh read_obj(const std::filesystem::path& file) { return ObjReader(file).read(); }

}  // namespace hashlight
