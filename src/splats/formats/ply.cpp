// The PLY files of 3D Gaussian Splatting. They hold every number as training has it.
#include "scene/import/ply.h"

#include <algorithm>

#include "core/fail.h"
#include "core/file.h"
#include "splats/formats/formats.h"

namespace hashlight::splats {
namespace {

constexpr std::string_view kNotesPrefix = "hashlight ";

/// The properties in their usual order, each with its place in `splat`. Normals have none.
std::vector<std::pair<std::string, float*>> properties_of(Splat& splat, int degree) {
  std::vector<std::pair<std::string, float*>> list;
  const auto add = [&](std::string_view prefix, std::initializer_list<float*> values) {
    for (int i = 0; float* const value : values) {
      list.emplace_back(fmt::format("{}_{}", prefix, i++), value);
    }
  };
  SplatShape& shape = splat.shape;
  Vec3* const harmonics = splat.colors.harmonics;
  list = {{"x", &shape.position.x}, {"y", &shape.position.y}, {"z", &shape.position.z},
          {"nx", nullptr},          {"ny", nullptr},          {"nz", nullptr}};
  add("f_dc", {&harmonics->x, &harmonics->y, &harmonics->z});
  for (int number = 0; float Vec3::*const channel : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    for (int k = 1; k < harmonics_up_to(degree); ++k) {
      list.emplace_back(fmt::format("f_rest_{}", number++), &(harmonics[k].*channel));
    }
  }
  list.emplace_back("opacity", &shape.opacity_logit);
  add("scale", {&shape.log_scale.x, &shape.log_scale.y, &shape.log_scale.z});
  auto& [w, xyz] = shape.rotation;
  add("rot", {&w, &xyz.x, &xyz.y, &xyz.z});
  return list;
}

bool has_property(const std::filesystem::path& file, std::string_view name) {
  const std::vector<std::uint8_t> bytes = read_file(file, 1 << 16);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return text.starts_with("ply") &&
         text.substr(0, text.find("end_header")).find(name) != std::string_view::npos;
}

bool is_compressed_ply(const std::filesystem::path& file) {
  return has_property(file, " packed_rotation");
}

bool is_splat_ply(const std::filesystem::path& file) {
  return has_property(file, " rot_0") || is_compressed_ply(file);
}

int degree_in(const PlyHeader& header, const std::filesystem::path& file) {
  const auto is_rest = [](const PlyProperty& one) { return one.name.starts_with("f_rest_"); };
  return degree_of_rest(std::ranges::count_if(header.properties, is_rest), file);
}

/// Where each of the header's properties goes in `splat`; null for those that mean nothing here.
std::vector<float*> places_in(Splat& splat, const PlyHeader& header, int degree,
                              const std::filesystem::path& file) {
  std::vector<float*> places(header.properties.size());
  for (const auto& [name, place] : properties_of(splat, degree)) {
    const auto found = std::ranges::find(header.properties, name, &PlyProperty::name);
    if (found != header.properties.end()) {
      places[found - header.properties.begin()] = place;
    } else if (place != nullptr) {
      fail("{}: its splats have no \"{}\"; export it as a plain 3D Gaussian PLY", file.string(),
           name);
    }
  }
  return places;
}

FileContent read_ply(const std::filesystem::path& file) {
  if (is_compressed_ply(file)) return read_compressed_ply(file);
  LineReader lines(file);
  const PlyHeader header = read_ply_header(lines);
  FileContent content;
  for (const std::string& comment : header.comments) {
    if (comment.starts_with(kNotesPrefix)) content.notes = comment.substr(kNotesPrefix.size());
    content.antialiased |= comment == "SplatRenderMode: mip";
  }
  content.cloud.degree = degree_in(header, file);
  Splat next;
  const std::vector<float*> places = places_in(next, header, content.cloud.degree, file);

  const bool is_text = header.format == "ascii";
  const bool is_plain =
      !is_text && std::ranges::all_of(header.properties, [](const PlyProperty& p) {
        return p.type.kind == 'f' && p.type.size == 4 && !p.type.big_endian;
      });
  BinaryReader bytes(file);
  bytes.skip(lines.position());
  std::vector<float> row(places.size());
  const std::uint64_t count =
      bytes.checked_count(header.vertices, row.size() * (is_plain ? sizeof(float) : 1));
  content.cloud.splats = room_for(count, file);
  for (Splat& splat : content.cloud.splats) {
    if (is_plain) bytes.read_bytes(row.data(), row.size() * sizeof(float));
    if (is_text && !lines.next_line()) lines.refuse("the file ends before its splats do");
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!is_plain) {
        row[i] =
            static_cast<float>(is_text ? lines.number() : bytes.number(header.properties[i].type));
      }
      if (places[i] != nullptr) *places[i] = row[i];
    }
    splat = next;
  }
  return content;
}

void write_ply(const FileContent& content, std::ostream& out) {
  Splat next;
  const auto properties = properties_of(next, content.cloud.degree);
  out << fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n",
                     content.cloud.splats.size());
  for (const auto& [name, place] : properties) out << "property float " << name << '\n';
  if (!content.notes.empty()) out << "comment " << kNotesPrefix << content.notes << '\n';
  out << "end_header\n";
  std::vector<float> row(properties.size());
  for (const Splat& splat : content.cloud.splats) {
    next = splat;
    std::ranges::transform(properties, row.begin(), [](const auto& property) {
      return property.second == nullptr ? 0 : *property.second;
    });
    put<float>(out, row);
  }
}

}  // namespace

int degree_of_rest(std::size_t count, const std::filesystem::path& file) {
  for (int degree = 0; degree <= kMaxSplatDegree; ++degree) {
    if (count == std::size_t{3} * (harmonics_up_to(degree) - 1)) return degree;
  }
  fail("{}: has {} f_rest properties, where degrees 0 to 3 have 0, 9, 24 and 45; export it again",
       file.string(), count);
}

const Format kPlyFormat{".ply", false, is_splat_ply, read_ply, write_ply};

}  // namespace hashlight::splats
