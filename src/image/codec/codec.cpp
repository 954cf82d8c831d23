#include "image/codec/codec.h"

#include <array>

#include "core/fail.h"

namespace hashlight {
namespace {

using namespace std::string_view_literals;

struct ForeignFormat {
  std::string_view name;
  std::size_t offset;
  std::string_view signature;
};

constexpr std::array kForeignFormats{
    ForeignFormat{"AVIF", 4, "ftypavi"},
    ForeignFormat{"HEIC", 4, "ftyphe"},
    ForeignFormat{"HEIC", 4, "ftypmif1"},
    ForeignFormat{"camera raw", 4, "ftypcrx"},
    ForeignFormat{"camera raw", 0, "FUJIFILM"},
    ForeignFormat{"TIFF or camera raw", 0, "II*\0"sv},
    ForeignFormat{"TIFF or camera raw", 0, "MM\0*"sv},
    ForeignFormat{"WebP", 8, "WEBP"},
    ForeignFormat{"JPEG XL", 4, "JXL "},
    ForeignFormat{"JPEG XL", 0, "\xff\x0a"},
    ForeignFormat{"Radiance HDR", 0, "#?R"},
};

}  // namespace

PhotoHeader read_photo_header(Bytes file) {
  if (is_png(file)) return read_png_header(file);
  if (is_jpeg(file)) return read_jpeg_header(file);
  return is_exr(file) ? read_exr_header(file) : read_legacy_header(file);
}

Photo decode_photo(Bytes file, bool straight_exr) {
  if (is_png(file)) return decode_png(file);
  if (is_jpeg(file)) return decode_jpeg(file);
  if (is_exr(file)) return decode_exr(file, straight_exr);
  for (const ForeignFormat& format : kForeignFormats) {
    if (has_text_at(file, format.offset, format.signature)) {
      fail("{} is not supported; convert it (`mogrify -format png FILE`) and name the PNG instead",
           format.name);
    }
  }
  if (read_legacy_header(file).width > 0) return decode_legacy(file);
  fail_to_decode("image", file.empty() ? "the file is empty" : "not of a known format");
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
  fail("undecodable {} ({}); copy or export it again", format, cause.substr(0, cause.find('\n')));
}

}  // namespace hashlight
