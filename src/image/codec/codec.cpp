#include "image/codec/codec.h"

#include <algorithm>
#include <array>

#include "core/fail.h"
#include "image/codec/color_profile.h"
#include "image/codec/formats.h"

namespace hashlight {
namespace {

struct Codec {
  bool (*recognises)(Bytes file);
  PhotoHeader (*read_header)(Bytes file);
  StoredPhoto (*decode)(Bytes file, const DecodeOptions& options);
  std::vector<std::uint8_t> (*read_exif)(Bytes file) = nullptr;
};

/// A TIFF file is its own EXIF data, as far as a JPEG segment can reach.
std::vector<std::uint8_t> read_tiff_exif(Bytes file) {
  const Bytes start = file.first(is_tiff(file) ? std::min<std::size_t>(file.size(), 0xfff0) : 0);
  return {start.begin(), start.end()};
}

constexpr std::array kCodecs{
    Codec{is_png, read_png_header, decode_png},
    Codec{is_jpeg, read_jpeg_header, decode_jpeg, read_jpeg_exif},
    Codec{is_exr, read_exr_header, decode_exr},
    Codec{is_heif, read_heif_header, decode_heif, read_heif_exif},
    Codec{is_webp, read_webp_header, decode_webp, read_webp_exif},
    Codec{is_raw, read_raw_header, decode_raw, read_tiff_exif},
    Codec{is_tiff, read_tiff_header, decode_tiff, read_tiff_exif},
    Codec{[](Bytes) { return true; }, read_legacy_header, decode_legacy},
};

const Codec& codec_of(Bytes file) {
  return *std::ranges::find_if(kCodecs, [&](const Codec& codec) { return codec.recognises(file); });
}

struct ForeignFormat {
  std::string_view name;
  std::size_t offset;
  std::string_view signature;
};

constexpr std::array kForeignFormats{
    ForeignFormat{"JPEG XL", 4, "JXL "},
    ForeignFormat{"JPEG XL", 0, "\xff\x0a"},
    ForeignFormat{"Radiance HDR", 0, "#?R"},
};

}  // namespace

PhotoHeader read_photo_header(Bytes file) { return codec_of(file).read_header(file); }

bool header_needs_whole_file(Bytes head) { return may_be_raw(head); }

Photo decode_photo(Bytes file, const DecodeOptions& options) {
  for (const ForeignFormat& format : kForeignFormats) {
    if (has_text_at(file, format.offset, format.signature)) {
      fail("{} is not supported; convert it (`mogrify -format png FILE`) and name the PNG instead",
           format.name);
    }
  }
  StoredPhoto stored = codec_of(file).decode(file, options);
  if (!options.as_data) convert_to_srgb(stored.photo, stored.profile);
  return std::move(stored.photo);
}

bool holds_floats(Bytes file) {
  return is_exr(file) || (is_tiff(file) && tiff_content(file) == TiffContent::kFloats);
}

DepthMap decode_float_depth(Bytes file) {
  return is_exr(file) ? decode_exr_depth(file) : decode_tiff_depth(file);
}

std::vector<std::uint8_t> read_exif(Bytes file) {
  const Codec& codec = codec_of(file);
  std::vector<std::uint8_t> exif;
  try {
    if (codec.read_exif != nullptr) exif = codec.read_exif(file);
  } catch (const Error&) {
    // Decoding the file will name the cause.
  }
  if (!exif.empty()) exif.insert(exif.begin(), kExifLead.begin(), kExifLead.end());
  return exif;
}

void check_photo_size(std::int64_t width, std::int64_t height) {
  constexpr std::int64_t kMaxSide = 65535;
  constexpr std::int64_t kMaxPixels = std::int64_t{1} << 28;
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide ||
      width * height > kMaxPixels) {
    throw ImplausibleSize(fmt::format(
        "a size of {}x{} is out of range; use at most {} pixels a side and {} megapixels", width,
        height, kMaxSide, kMaxPixels / 1'000'000));
  }
}

void fail_to_decode(std::string_view format, std::string_view cause) {
  cause = cause.substr(0, cause.find('\n'));
  if (cause.ends_with('.')) cause.remove_suffix(1);
  fail("undecodable {} ({}); copy or export it again", format, cause);
}

}  // namespace hashlight
