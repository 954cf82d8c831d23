// Niantic's SPZ: a header and six compressed arrays of small integers. Version 3 is written, since
// more programs read it than 4. Versions 2 to 4 are read.
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/fail.h"
#include "core/file.h"
#include "splats/formats/compression.h"
#include "splats/formats/formats.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {
namespace {

constexpr std::uint32_t kSpzMagic = 0x5053474e;
constexpr std::size_t kSpzStartBytes = 1 << 17;  // The header follows gzip's comment.
constexpr std::size_t kSpzSlackBytes = 1 << 20;  // For what other programs add to the arrays.
constexpr float kColorScale = 0.15F;
constexpr float kLargestSmallPart = 0.70710678F;  // Of a unit quaternion.

struct SpzHeader {
  std::uint32_t magic = kSpzMagic, version = 3, count = 0;
  std::uint8_t degree = 0, fractional_bits = 0, flags = 0, streams = 0;

  static SpzHeader in(std::span<const std::uint8_t> bytes) {
    SpzHeader header{.magic = 0};
    if (bytes.size() >= sizeof header)
      std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    return header;
  }
};

/// Where one splat's bytes are in the stream. That of the first past the last ends it.
struct SpzPlaces {
  std::size_t position, opacity, color, scale, rotation, harmonics;

  SpzPlaces(const SpzHeader& header, std::size_t splat) {
    std::size_t array = sizeof header;
    const auto next = [&](std::size_t size) {
      return std::exchange(array, array + size * header.count) + size * splat;
    };
    position = next(9);
    opacity = next(1);
    color = next(3);
    scale = next(3);
    rotation = next(header.version == 2 ? 3 : 4);
    harmonics = next(std::size_t{3} * (harmonics_up_to(header.degree) - 1));
  }
};

Vec3 triple_at(const std::uint8_t* bytes) {
  return Vector3<std::uint8_t>{bytes[0], bytes[1], bytes[2]}.as<float>();
}

void set_triple(std::uint8_t* bytes, Vec3 values) {
  for (const float value : {values.x, values.y, values.z}) *bytes++ = to_byte(value);
}

/// The number of the largest part, and then the three others, each with a sign and nine bits.
std::uint32_t pack_rotation(SplatRotation rotation) {
  const auto [w, xyz] = unit(rotation);
  const std::array parts{xyz.x, xyz.y, xyz.z, w};
  const auto* const largest =
      std::ranges::max_element(parts, {}, [](float part) { return std::abs(part); });
  auto bits = static_cast<std::uint32_t>(largest - parts.data());
  for (const float& part : parts) {
    if (&part == largest) continue;
    const auto size = static_cast<std::uint32_t>(std::abs(part) * (511 / kLargestSmallPart) + 0.5F);
    bits = bits << 10 | ((part < 0) != (*largest < 0) ? 512 : 0) | lesser(size, 511U);
  }
  return bits;
}

SplatRotation unpack_rotation(const std::uint8_t* bytes, std::uint32_t version) {
  if (version == 2) {
    const Vec3 xyz = triple_at(bytes) / 127.5F - 1;
    return {std::sqrt(greater(1 - dot(xyz, xyz), 0.0F)), xyz};
  }
  std::uint32_t bits = 0;
  std::memcpy(&bits, bytes, sizeof bits);
  const auto largest = static_cast<int>(bits >> 30);
  float parts[4] = {}, rest = 1;
  for (int i = 3; i >= 0; --i) {
    if (i == largest) continue;
    parts[i] =
        static_cast<float>(bits & 511) * ((bits & 512) != 0 ? -1 : 1) * kLargestSmallPart / 511;
    rest -= square(parts[i]);
    bits >>= 10;
  }
  parts[largest] = std::sqrt(greater(rest, 0.0F));
  return {parts[3], {parts[0], parts[1], parts[2]}};
}

/// The usual 12, but fewer if the splats reach too far for that, and more if they are very close.
std::uint8_t fractional_bits_for(const SplatCloud& cloud) {
  float reach = 1e-3F;
  for (const Splat& splat : cloud.splats) {
    const Vec3 p = splat.shape.position;
    reach = greater(reach, greater(max_component(p), -min_component(p)));
  }
  const int fitting = 22 - std::ilogb(reach * 1.001F);
  if (fitting < 0) fail("the splats lie too far from the origin for SPZ; write PLY instead");
  return static_cast<std::uint8_t>(clamp(fitting - 8, lesser(fitting, 12), 22));
}

std::size_t stream_size(const SpzHeader& header) {
  return SpzPlaces(header, header.count).harmonics;
}

bool is_zipped(std::span<const std::uint8_t> start) {
  return SpzHeader::in(start).magic != kSpzMagic;
}

SpzHeader header_in(std::span<const std::uint8_t> start) {
  return is_zipped(start) ? SpzHeader::in(read_gzip(start, sizeof(SpzHeader)).bytes)
                          : SpzHeader::in(start);
}

bool is_spz(const std::filesystem::path& file) {
  return header_in(read_file(file, kSpzStartBytes)).magic == kSpzMagic;
}

Splat unpack_splat(const std::uint8_t* bytes, const SpzHeader& header, const SpzPlaces& at) {
  const auto coordinate = [&](std::size_t axis) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, bytes + at.position + 3 * axis, 3);
    return std::ldexp(static_cast<float>(static_cast<std::int32_t>(bits << 8) >> 8),
                      -header.fractional_bits);
  };
  Splat splat{{.position = {coordinate(0), coordinate(1), coordinate(2)},
               .opacity_logit = logit_of(bytes[at.opacity] / 255.0F),
               .rotation = unpack_rotation(bytes + at.rotation, header.version),
               .log_scale = triple_at(bytes + at.scale) / 16 - 10}};
  splat.colors.harmonics[0] = (triple_at(bytes + at.color) / 255 - 0.5F) / kColorScale;
  const std::uint8_t* rest = bytes + at.harmonics;
  for (int k = 1; k < harmonics_up_to(header.degree); ++k, rest += 3) {
    splat.colors.harmonics[k] = triple_at(rest) / 128 - 1;
  }
  return splat;
}

/// Version 4 has a longer header, which is not compressed, then a table of sizes, and then a frame
/// of Zstandard for each array. This gives the bytes that version 3 would have.
Unzipped unzip_version_4(std::span<const std::uint8_t> file, std::size_t limit) {
  std::uint32_t table = 0;
  if (file.size() < 2 * sizeof(SpzHeader)) return {};
  std::memcpy(&table, &file[sizeof(SpzHeader)], sizeof table);
  const std::size_t frames = table + 2 * sizeof(std::uint64_t) * SpzHeader::in(file).streams;
  Unzipped out = read_zstd(file.subspan(lesser(frames, file.size())), limit);
  out.bytes.insert(out.bytes.begin(), file.begin(), file.begin() + sizeof(SpzHeader));
  return out;
}

/// `start` is enough of the file to hold it.
SpzHeader checked_header(std::span<const std::uint8_t> start, const std::filesystem::path& file) {
  const SpzHeader header = header_in(start);
  if (header.version < 2 || header.version > 4 || header.degree > kMaxSplatDegree) {
    fail("{}: is SPZ version {} of degree {}; save it as version 2 to 4 up to degree 3, or as PLY",
         file.string(), header.version, header.degree);
  }
  check_count(header.count, file);
  return header;
}

FileContent read_spz(const std::filesystem::path& file) {
  const SpzHeader header = checked_header(read_file(file, kSpzStartBytes), file);
  return decode_spz(read_file(file, 2 * stream_size(header) + kSpzSlackBytes), file);
}

void pack_splat(const Splat& splat, const SpzHeader& header, const SpzPlaces& at,
                std::uint8_t* bytes) {
  const auto& [shape, colors] = splat;
  std::uint8_t* place = bytes + at.position;
  for (const float coordinate : {shape.position.x, shape.position.y, shape.position.z}) {
    const auto fixed =
        static_cast<std::int32_t>(std::lround(std::ldexp(coordinate, header.fractional_bits)));
    std::memcpy(std::exchange(place, place + 3), &fixed, 3);
  }
  bytes[at.opacity] = to_byte(opacity_of(shape.opacity_logit) * 255);
  set_triple(bytes + at.color, (colors.harmonics[0] * kColorScale + 0.5F) * 255);
  set_triple(bytes + at.scale, (shape.log_scale + 10) * 16);
  const std::uint32_t rotation = pack_rotation(shape.rotation);
  std::memcpy(bytes + at.rotation, &rotation, sizeof rotation);
  place = bytes + at.harmonics;
  for (int k = 1; k < harmonics_up_to(header.degree); ++k, place += 3) {
    const float step = k < harmonics_up_to(1) ? 8 : 16;  // Coarse steps compress well.
    set_triple(place, each(colors.harmonics[k] * 128 + 128,
                           [&](float value) { return std::round(value / step) * step; }));
  }
}

void write_spz(const FileContent& content, std::ostream& out) {
  const SplatCloud& cloud = content.cloud;
  const SpzHeader header{.count = static_cast<std::uint32_t>(cloud.splats.size()),
                         .degree = static_cast<std::uint8_t>(cloud.degree),
                         .fractional_bits = fractional_bits_for(cloud)};
  std::vector<std::uint8_t> bytes(stream_size(header));
  std::memcpy(bytes.data(), &header, sizeof header);
  for (std::size_t i = 0; i < header.count; ++i) {
    pack_splat(cloud.splats[i], header, {header, i}, bytes.data());
  }
  write_gzip(bytes, content.notes, out);
}

}  // namespace

FileContent decode_spz(std::span<const std::uint8_t> bytes, const std::filesystem::path& name) {
  const SpzHeader header = checked_header(bytes, name);
  const Unzipped stream =
      (is_zipped(bytes) ? read_gzip : unzip_version_4)(bytes, stream_size(header) + kSpzSlackBytes);
  if (!stream.is_whole || stream.bytes.size() < stream_size(header)) {
    fail("{}: is damaged or cut short; copy or export it again", name.string());
  }
  FileContent content{
      {room_for(header.count, name), header.degree}, stream.comment, (header.flags & 1) != 0};
  for (std::size_t i = 0; i < header.count; ++i) {
    content.cloud.splats[i] = unpack_splat(stream.bytes.data(), header, {header, i});
  }
  return content;
}

const Format kSpzFormat{".spz", true, is_spz, read_spz, write_spz};

}  // namespace hashlight::splats
