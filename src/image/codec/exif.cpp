// The codecs find the EXIF data, since libexif knows only JPEG, and gives up at a comment there.
#include <libexif/exif-data.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "image/codec/formats.h"

namespace hashlight {
namespace {

constexpr int kUpright = 1;

using Exif = std::unique_ptr<ExifData, decltype(&exif_data_unref)>;

/// Null if the file has no EXIF data.
Exif parse_exif(Bytes file) {
  const std::vector<std::uint8_t> segment = read_exif(file);
  return {segment.empty() ? nullptr : exif_data_new_from_data(segment.data(), segment.size()),
          exif_data_unref};
}

/// Null unless there is one that holds a number.
ExifEntry* orientation_entry(const Exif& exif) {
  if (!exif) return nullptr;
  ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  return entry != nullptr && entry->size >= sizeof(ExifShort) ? entry : nullptr;
}

}  // namespace

int exif_orientation(Bytes file) {
  if (is_heif(file) || is_raw(file)) return kUpright;  // Their decoders turn them.
  if (is_tiff(file)) return read_tiff_orientation(file);
  const Exif exif = parse_exif(file);
  const ExifEntry* entry = orientation_entry(exif);
  if (entry == nullptr) return kUpright;
  const int value = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return value >= 1 && value <= 8 ? value : kUpright;
}

bool exif_states_focal_length(Bytes file) {
  const Exif exif = parse_exif(file);
  return exif && exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_FOCAL_LENGTH) != nullptr;
}

std::vector<std::uint8_t> upright_exif_segment(Bytes file) {
  const Exif exif = parse_exif(file);
  if (!exif) return {};
  if (ExifEntry* entry = orientation_entry(exif)) {
    exif_set_short(entry->data, exif_data_get_byte_order(exif.get()), kUpright);
  }
  // The thumbnail is not turned, and a maker's note may not survive being moved.
  exif->size = 0;
  ExifContent* details = exif->ifd[EXIF_IFD_EXIF];
  exif_content_remove_entry(details, exif_content_get_entry(details, EXIF_TAG_MAKER_NOTE));

  unsigned char* bytes = nullptr;
  unsigned size = 0;
  exif_data_save_data(exif.get(), &bytes, &size);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  const unsigned length = size + 2;  // A segment's length counts its own two bytes.
  if (size == 0 || length > 0xffff) return {};
  std::vector<std::uint8_t> segment(2 + length);
  exif_set_short(segment.data(), EXIF_BYTE_ORDER_MOTOROLA, 0xffe1);
  exif_set_short(&segment[2], EXIF_BYTE_ORDER_MOTOROLA, length);
  std::copy_n(bytes, size, &segment[4]);
  return segment;
}

}  // namespace hashlight
