#include "image/codec/codec.h"

namespace hashlight {
namespace {

using namespace std::string_view_literals;

constexpr int kUpright = 1;

/// An unsigned number of `size` bytes, or 0 if it lies past the end.
std::size_t number_at(Bytes bytes, std::size_t offset, std::size_t size, bool big_endian) {
  if (offset + size > bytes.size()) return 0;
  std::size_t value = 0;
  for (std::size_t i = 0; i < size; ++i) {
    value = value << 8 | bytes[offset + (big_endian ? i : size - 1 - i)];
  }
  return value;
}

/// EXIF data is laid out as a TIFF file: a byte order, then the offset of a table of tags.
int orientation_in_tiff(Bytes tiff) {
  constexpr std::size_t kOrientationTag = 0x112;
  constexpr std::size_t kEntrySize = 12;
  const bool big_endian = has_text_at(tiff, 0, "MM");
  const std::size_t table = number_at(tiff, 4, 4, big_endian);
  const std::size_t entries = number_at(tiff, table, 2, big_endian);
  for (std::size_t i = 0; i < entries; ++i) {
    const std::size_t entry = table + 2 + i * kEntrySize;
    if (number_at(tiff, entry, 2, big_endian) != kOrientationTag) continue;
    const std::size_t value = number_at(tiff, entry + 8, 2, big_endian);
    if (value >= 1 && value <= 8) return static_cast<int>(value);
  }
  return kUpright;
}

}  // namespace

int exif_orientation(Bytes file) {
  constexpr std::size_t kExifMarker = 0xffe1;
  if (!is_jpeg(file)) return kUpright;
  // Each segment is a marker and a length that counts itself.
  for (std::size_t at = 2; has_text_at(file, at, "\xff");
       at += 2 + number_at(file, at + 2, 2, true)) {
    if (number_at(file, at, 2, true) == kExifMarker && has_text_at(file, at + 4, "Exif\0\0"sv)) {
      return orientation_in_tiff(file.subspan(at + 10));
    }
  }
  return kUpright;
}

}  // namespace hashlight
