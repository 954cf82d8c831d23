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

struct DecodeOptions {
  bool straight_exr = false;  ///< The colour of EXR is, against the rule, not premultiplied.
  bool as_data = false;       ///< The values are no colours, so no profile applies to them.
  bool unturned = false;      ///< HEIF and raw come as the sensor lay, instead of upright.
};

/// Decodes any supported format, told apart by content, into sRGB. `exif_orientation` is the turn
/// that is then left to the caller.
Photo decode_photo(Bytes file, const DecodeOptions& options = {});

/// Needs only the start of a file, and throws if that is too short. It gives no size to a file of
/// an unknown format.
PhotoHeader read_photo_header(Bytes file);
/// Whether the start of such a file may show only its preview.
bool header_needs_whole_file(Bytes head);

/// Whether the file holds floats, as EXR and some TIFF do.
bool holds_floats(Bytes file);
/// The values of such a file's Z channel, or else of its first, as they are.
DepthMap decode_float_depth(Bytes file);

/// A PNG file of 8-bit pixels, which have 1 (grey), 3 (RGB) or 4 (RGBA) channels.
std::vector<std::uint8_t> png_bytes(int width, int height, int channels, Bytes pixels);
/// Saves the same, and names `file` in its errors.
void write_png(const std::filesystem::path& file, int width, int height, int channels,
               Bytes pixels);

/// The file's EXIF data as a JPEG segment holds it, after `kExifLead`. It is empty if there is
/// none.
std::vector<std::uint8_t> read_exif(Bytes file);
inline constexpr std::string_view kExifLead{"Exif\0\0", 6};
/// How the decoded pixels ask to be turned, from 1, upright, to 8.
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
