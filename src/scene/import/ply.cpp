#include "scene/import/ply.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "core/readers.h"

namespace hashlight {
namespace {

struct PlyType {
  std::string_view name, sized_name;
  char kind;
  int size;
};

constexpr std::array<PlyType, 8> kPlyTypes{{{"char", "int8", 'i', 1},
                                            {"uchar", "uint8", 'u', 1},
                                            {"short", "int16", 'i', 2},
                                            {"ushort", "uint16", 'u', 2},
                                            {"int", "int32", 'i', 4},
                                            {"uint", "uint32", 'u', 4},
                                            {"float", "float32", 'f', 4},
                                            {"double", "float64", 'f', 8}}};

PlyProperty read_ply_property(LineReader& in, bool big_endian) {
  const std::string_view name = in.word();
  for (const PlyType& type : kPlyTypes) {
    if (name == type.name || name == type.sized_name) {
      return {{type.kind, type.size, big_endian}, std::string(in.word())};
    }
  }
  in.refuse("a vertex's property is not a plain number");
}

/// `next(type)` reads one property.
template <typename Next>
Vec3d read_ply_vertex(const PlyHeader& header, Next next) {
  Vec3d point;
  for (const auto& [type, name] : header.properties) {
    const double value = next(type);
    if (name == "x") point.x = value;
    if (name == "y") point.y = value;
    if (name == "z") point.z = value;
  }
  return point;
}

}  // namespace

PlyHeader read_ply_header(LineReader& in) {
  if (!in.next_line() || in.rest() != "ply") in.refuse("a PLY file starts with \"ply\"");
  PlyHeader header;
  int elements = 0;
  while (in.next_line() && in.rest() != "end_header") {
    const std::string_view keyword = in.word();
    if (keyword == "comment") header.comments.emplace_back(in.rest());
    if (keyword == "format") header.format = in.word();
    if (keyword == "element" && ++elements == 1) {
      if (in.word() != "vertex") in.refuse("the first element is not \"vertex\"");
      header.vertices = in.index();
    }
    if (keyword == "property" && elements == 1) {
      header.properties.push_back(read_ply_property(in, header.format == "binary_big_endian"));
    }
  }
  for (const char* axis : {"x", "y", "z"}) {
    if (std::ranges::count(header.properties, axis, &PlyProperty::name) == 0) {
      in.refuse(fmt::format("the vertices have no \"{}\"", axis));
    }
  }
  return header;
}

std::vector<Vec3d> read_ply_points(const std::filesystem::path& file) {
  LineReader lines(file);
  const PlyHeader header = read_ply_header(lines);
  BinaryReader bytes(file);
  bytes.skip(lines.position());
  // The list grows with what is really there, whatever the header announces.
  std::vector<Vec3d> points;
  while (points.size() < header.vertices) {
    if (header.format != "ascii") {
      points.push_back(
          read_ply_vertex(header, [&](NumberType type) { return bytes.number(type); }));
    } else if (lines.next_line()) {
      points.push_back(read_ply_vertex(header, [&](NumberType) { return lines.number(); }));
    } else {
      lines.refuse(fmt::format("the file ends before its {} vertices do", header.vertices));
    }
  }
  return points;
}

}  // namespace hashlight
