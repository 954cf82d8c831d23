// Image codecs, one file a format. They see bytes, not files, so their `Error`s hold only the
// cause and the remedy, and the caller adds the name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "hashlight/error.h"
#include "hashlight/image.h"

namespace hashlight {

using Bytes = std::span<const std::uint8_t>;

struct PhotoHeader {
  int width = 0, height = 0;
  bool wide = false;  ///< As in `PixelFormat`.
};

/// A header states more than the limits allow, so the rest of the file need not be read.
class ImplausibleSize : public Error {
 public:
  using Error::Error;
};

/// Decodes any supported format, told apart by content. Pixels come in the order they are stored.
/// `straight_exr` is for EXR files whose colour, against the rule, is not premultiplied.
Photo decode_photo(Bytes file, bool straight_exr = false);

/// Needs only the start of a file.
PhotoHeader read_photo_header(Bytes file);

Photo decode_png(Bytes file);
PhotoHeader read_png_header(Bytes file);
Photo decode_jpeg(Bytes file);
PhotoHeader read_jpeg_header(Bytes file);
Photo decode_exr(Bytes file, bool straight);
PhotoHeader read_exr_header(Bytes file);
/// Only for a file to which `read_legacy_header` gives a size.
Photo decode_legacy(Bytes file);
PhotoHeader read_legacy_header(Bytes file);
/// The first channel's values as they are.
DepthMap decode_exr_depth(Bytes file);

/// A PNG file of 8-bit pixels, which have 1 (grey), 3 (RGB) or 4 (RGBA) channels.
std::vector<std::uint8_t> png_bytes(int width, int height, int channels, Bytes pixels);
/// Saves the same, and names `file` in its errors.
void write_png(const std::filesystem::path& file, int width, int height, int channels,
               Bytes pixels);

/// The content of a JPEG file's EXIF segment. It is empty if there is none, or for any other file.
std::vector<std::uint8_t> read_jpeg_exif(Bytes file);
/// The EXIF orientation of a JPEG file, from 1 to 8. It is 1, upright, for any other file.
int exif_orientation(Bytes file);
bool exif_states_focal_length(Bytes file);
/// The EXIF segment, with its marker, for a copy of the file that has been turned upright. It is
/// empty if the file has none.
std::vector<std::uint8_t> upright_exif_segment(Bytes file);

/// Throws unless a photo of this size is plausible, so that a damaged header allocates nothing.
void check_photo_size(std::int64_t width, std::int64_t height);

[[noreturn]] void fail_to_decode(std::string_view format, std::string_view cause);

inline bool has_text_at(Bytes file, std::size_t offset, std::string_view text) {
  const std::string_view all(reinterpret_cast<const char*>(file.data()), file.size());
  return offset <= all.size() && all.substr(offset).starts_with(text);
}

inline bool is_png(Bytes file) { return has_text_at(file, 0, "\x89PNG"); }
inline bool is_jpeg(Bytes file) { return has_text_at(file, 0, "\xff\xd8"); }
inline bool is_exr(Bytes file) { return has_text_at(file, 0, "v/1\x01"); }

}  // namespace hashlight
