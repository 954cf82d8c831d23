// PlayCanvas's compressed PLY, which SuperSplat exports. Each chunk of 256 splats has its own
// ranges, and a splat is four words of fractions of those, with a byte for each higher harmonic.
#include <algorithm>
#include <array>

#include "core/fail.h"
#include "splats/formats/formats.h"
#include "splats/model/gaussian.h"

namespace hashlight::splats {
namespace {

constexpr std::size_t kChunkSplats = 256;

struct ChunkRange {
  Vec3 low, high{1, 1, 1};

  /// The point whose three fractions fill `word` from the top, with these numbers of bits.
  Vec3 at(std::uint32_t word, int x_bits, int y_bits, int z_bits) const {
    const Vec3 share{fraction_in(word, 0, x_bits), fraction_in(word, x_bits, y_bits),
                     fraction_in(word, x_bits + y_bits, z_bits)};
    return low + (high - low) * share;
  }

  static float fraction_in(std::uint32_t word, int bits_above, int bits) {
    return static_cast<float>(word << bits_above >> (32 - bits)) /
           static_cast<float>((1 << bits) - 1);
  }
};

/// Older files lack the colours' range.
struct SplatChunk {
  ChunkRange position, log_scale, color;
};

struct PackedSplat {
  std::uint32_t position, rotation, scale, color;
};

struct PlyElement {
  std::string name;
  std::uint64_t count = 0;
  std::string properties;  ///< Their types and names, as one line.
  std::size_t width = 0;
};

std::vector<PlyElement> read_elements(LineReader& lines) {
  std::vector<PlyElement> elements;
  while (lines.next_line() && lines.rest() != "end_header") {
    const std::string_view keyword = lines.word();
    if (keyword == "format" && lines.word() != "binary_little_endian") {
      lines.refuse("a compressed PLY file is binary and little-endian");
    }
    if (keyword == "element") elements.push_back({std::string(lines.word()), lines.index()});
    if (keyword == "property" && !elements.empty()) {
      elements.back().properties.append(lines.rest()).append(" ");
      ++elements.back().width;
    }
  }
  return elements;
}

/// The number of the largest of w, x, y and z, and then the three others in ten bits each.
SplatRotation rotation_in(std::uint32_t word) {
  const Vec3 small =
      ChunkRange{Vec3{} - 0.70710678F, Vec3{} + 0.70710678F}.at(word << 2, 10, 10, 10);
  std::array parts{std::sqrt(greater(1 - dot(small, small), 0.0F)), small.x, small.y, small.z};
  std::rotate(parts.begin(), parts.begin() + 1, parts.begin() + 1 + (word >> 30));
  return {parts[0], {parts[1], parts[2], parts[3]}};
}

Splat splat_in(const PackedSplat& packed, const SplatChunk& chunk) {
  return {{.position = chunk.position.at(packed.position, 11, 10, 11),
           .opacity_logit = logit_of(ChunkRange::fraction_in(packed.color, 24, 8)),
           .rotation = rotation_in(packed.rotation),
           .log_scale = chunk.log_scale.at(packed.scale, 11, 10, 11)},
          {{coefficient_of(chunk.color.at(packed.color, 8, 8, 8))}}};
}

/// They go channel by channel, from −4 to 4.
void read_harmonics(BinaryReader& in, int degree, SplatColors& colors) {
  std::array<std::uint8_t, std::size_t{3} * kHarmonics> bytes{};
  in.read_bytes(bytes.data(), std::size_t{3} * (harmonics_up_to(degree) - 1));
  const auto* byte = bytes.data();
  for (float Vec3::*const channel : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    for (int k = 1; k < harmonics_up_to(degree); ++k) {
      colors.harmonics[k].*channel = (static_cast<float>(*byte++) + 0.5F) / 32 - 4;
    }
  }
}

}  // namespace

FileContent read_compressed_ply(const std::filesystem::path& file) {
  LineReader lines(file);
  std::vector<PlyElement> elements = read_elements(lines);
  elements.resize(3);
  const auto &chunks = elements[0], &splats = elements[1], &harmonics = elements[2];
  if (!chunks.properties.starts_with("float min_x float min_y float min_z float max_x ") ||
      (chunks.width != 12 && chunks.width != 18) ||
      splats.properties !=
          "uint packed_position uint packed_rotation uint packed_scale uint packed_color " ||
      chunks.count != (splats.count + kChunkSplats - 1) / kChunkSplats ||
      (harmonics.width > 0 &&
       (harmonics.count != splats.count || !harmonics.properties.starts_with("uchar f_rest_0 ")))) {
    fail("{}: is a compressed PLY of an unknown layout; export it uncompressed", file.string());
  }
  const int degree = degree_of_rest(harmonics.width, file);

  BinaryReader in(file);
  in.skip(lines.position());
  const std::uint64_t count = in.checked_count(splats.count, sizeof(PackedSplat) + harmonics.width);
  FileContent content{{room_for(count, file), degree}};
  std::vector<SplatChunk> ranges(chunks.count);
  for (SplatChunk& chunk : ranges) in.read_bytes(&chunk, chunks.width * sizeof(float));
  for (std::size_t i = 0; i < count; ++i) {
    content.cloud.splats[i] = splat_in(in.read<PackedSplat>(), ranges[i / kChunkSplats]);
  }
  for (Splat& splat : content.cloud.splats) read_harmonics(in, degree, splat.colors);
  return content;
}

}  // namespace hashlight::splats
