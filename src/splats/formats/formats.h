// The formats of splat files. Each codec works in the file's own frame, and carries a line of
// text where the format has room for one. Decoders trust nothing, and leave it to their caller to
// check the numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <span>
#include <string>

#include "core/readers.h"
#include "hashlight/splats.h"

namespace hashlight::splats {

struct FileContent {
  SplatCloud cloud;
  std::string notes;         ///< Printable ASCII, or empty.
  bool antialiased = false;  ///< The file says that it was trained with another filter.
};

struct Format {
  const char* extension;
  bool y_is_up;  ///< By the format's custom; otherwise −y is.
  /// Whether a file is of this format. It reads little of it, and never throws for its content.
  bool (*recognizes)(const std::filesystem::path& file);
  FileContent (*read)(const std::filesystem::path& file);
  void (*write)(const FileContent& content, std::ostream& out);
};

extern const Format kPlyFormat, kSplatFormat, kSpzFormat, kGlbFormat;

/// A kind of PLY file that is only read.
FileContent read_compressed_ply(const std::filesystem::path& file);
/// The degree of the harmonics in a PLY file with this many `f_rest` properties.
int degree_of_rest(std::size_t count, const std::filesystem::path& file);
/// Reads an SPZ file that is in memory. Errors call it `name`.
FileContent decode_spz(std::span<const std::uint8_t> bytes, const std::filesystem::path& name);

/// Converters write infinities for full opacity and for no thickness. Splats with other faults are
/// dropped, and their number is returned.
std::size_t mend(std::vector<Splat>& splats);

/// Throws if a file may not have `count` splats, or if memory is short for them.
void check_count(std::uint64_t count, const std::filesystem::path& file);
/// That many splats, after the same check.
std::vector<Splat> room_for(std::uint64_t count, const std::filesystem::path& file);

/// Rounds, and clamps to the range of a byte.
std::uint8_t to_byte(float value);

template <typename T>
void put(std::ostream& out, std::span<const T> values) {
  out.write(reinterpret_cast<const char*>(values.data()),
            static_cast<std::streamsize>(values.size_bytes()));
}

}  // namespace hashlight::splats
