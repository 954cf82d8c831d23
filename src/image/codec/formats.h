// The codecs behind codec.h, one source file each.
#pragma once

#include "image/codec/codec.h"

namespace hashlight {

/// A photo in its file's own colour space.
struct StoredPhoto {
  Photo photo;
  std::vector<std::uint8_t> profile;  ///< ICC. It is empty for sRGB.
};

PhotoHeader read_png_header(Bytes file);
StoredPhoto decode_png(Bytes file, const DecodeOptions& options);

PhotoHeader read_jpeg_header(Bytes file);
StoredPhoto decode_jpeg(Bytes file, const DecodeOptions& options);
/// This and the other `read_FORMAT_exif` return EXIF's TIFF structure, or nothing.
std::vector<std::uint8_t> read_jpeg_exif(Bytes file);

PhotoHeader read_exr_header(Bytes file);
StoredPhoto decode_exr(Bytes file, const DecodeOptions& options);
DepthMap decode_exr_depth(Bytes file);

bool is_heif(Bytes file);
PhotoHeader read_heif_header(Bytes file);
StoredPhoto decode_heif(Bytes file, const DecodeOptions& options);
std::vector<std::uint8_t> read_heif_exif(Bytes file);

bool is_webp(Bytes file);
PhotoHeader read_webp_header(Bytes file);
StoredPhoto decode_webp(Bytes file, const DecodeOptions& options);
std::vector<std::uint8_t> read_webp_exif(Bytes file);

/// Most raw files are TIFF files too.
bool is_tiff(Bytes file);
/// What the first picture of a TIFF file is.
enum class TiffContent : std::uint8_t { kUnreadable, kIntegers, kFloats, kRawOrItsPreview };
TiffContent tiff_content(Bytes file);
PhotoHeader read_tiff_header(Bytes file);
StoredPhoto decode_tiff(Bytes file, const DecodeOptions& options);
DepthMap decode_tiff_depth(Bytes file);
int read_tiff_orientation(Bytes file);

/// Whether the file starts as some camera's raw files do.
bool may_be_raw(Bytes file);
bool is_raw(Bytes file);
PhotoHeader read_raw_header(Bytes file);
StoredPhoto decode_raw(Bytes file, const DecodeOptions& options);

/// It gives no size to a file of another format.
PhotoHeader read_legacy_header(Bytes file);
StoredPhoto decode_legacy(Bytes file, const DecodeOptions& options);

}  // namespace hashlight
