#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <new>
#include <vector>

#include "core/fail.h"
#include "core/file.h"
#include "image/checks.h"
#include "image/codec/formats.h"
#include "image/photo.h"

namespace hashlight {
namespace {

class PngDecoder {
 public:
  explicit PngDecoder(Bytes file)
      : unread_(file),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  PhotoHeader read_header() {
    if (info_ == nullptr) throw std::bad_alloc();
    // libpng reports errors by a jump to here, so what runs below owns nothing but members.
    if (setjmp(png_jmpbuf(png_)) != 0) fail_to_decode("PNG", message_.data());
    png_set_read_fn(png_, this, on_read);
    // The chunks' own checksums cover the same bytes, and are quicker.
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_read_info(png_, info_);
    const png_uint_32 width = png_get_image_width(png_, info_);
    const png_uint_32 height = png_get_image_height(png_, info_);
    check_photo_size(width, height);
    return {static_cast<int>(width), static_cast<int>(height),
            png_get_bit_depth(png_, info_) == 16};
  }

  StoredPhoto decode() {
    const PhotoHeader header = read_header();
    constexpr std::size_t kBestDeflateRatio = 1032;
    if (png_get_rowbytes(png_, info_) * header.height > kBestDeflateRatio * unread_.size()) {
      fail_to_decode("PNG", "the file is truncated");
    }
    photo_ = blank_photo(header.width, header.height, {.wide = header.wide});
    if (setjmp(png_jmpbuf(png_)) != 0) fail_to_decode("PNG", message_.data());
    read_pixels();
    return {std::move(photo_), profile()};
  }

 private:
  std::vector<std::uint8_t> profile() const {
    png_charp name = nullptr;
    int compression = 0;
    png_bytep bytes = nullptr;
    png_uint_32 size = 0;
    png_get_iCCP(png_, info_, &name, &compression, &bytes, &size);
    return {bytes, bytes + size};
  }

  void read_pixels() {
    const bool stores_alpha = (png_get_color_type(png_, info_) & PNG_COLOR_MASK_ALPHA) != 0 ||
                              png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    png_set_expand(png_);
    png_set_gray_to_rgb(png_);
    png_set_add_alpha(png_, 0xffff, PNG_FILLER_AFTER);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    for (int pass = 0; pass < passes; ++pass) {
      for (int y = 0; y < photo_.height; ++y) png_read_row(png_, row_of(photo_, y), nullptr);
    }
    photo_.has_alpha = stores_alpha && any_transparent(photo_);
  }

  static void on_read(png_structp png, png_bytep out, std::size_t count) {
    Bytes& unread = static_cast<PngDecoder*>(png_get_io_ptr(png))->unread_;
    if (count > unread.size()) png_error(png, "the file is truncated");
    std::copy_n(unread.begin(), count, out);
    unread = unread.subspan(count);
  }

  static void on_error(png_structp png, png_const_charp text) {
    auto& message = static_cast<PngDecoder*>(png_get_error_ptr(png))->message_;
    static_cast<void>(std::snprintf(message.data(), message.size(), "%s", text));
    png_longjmp(png, 1);
  }

  /// Warnings concern chunks that a picture can do without.
  static void on_warning(png_structp /*png*/, png_const_charp /*text*/) {}

  Bytes unread_;
  std::array<char, 128> message_{};
  Photo photo_;
  png_structp png_;
  png_infop info_;
};

/// libpng's one-call writer cannot choose a filter, and is either slower or makes larger files.
class PngEncoder {
 public:
  PngEncoder()
      : png_(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr)),
        info_(png_create_info_struct(png_)) {}
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder() { png_destroy_write_struct(&png_, &info_); }

  /// The size must be valid, so that only memory can run out.
  std::vector<std::uint8_t> encode(int width, int height, int channels, Bytes pixels) {
    constexpr std::array kTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGBA};
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) throw std::bad_alloc();
    png_set_write_fn(png_, &file_, on_write, [](png_structp /*png*/) {});
    png_set_IHDR(png_, info_, width, height, 8, kTypes.at(channels - 1), PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (channels >= 3) png_set_sRGB(png_, info_, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_filter(png_, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_SUB);
    png_set_compression_strategy(png_, Z_RLE);
    png_write_info(png_, info_);
    const std::size_t row_size = pixels.size() / height;
    for (int y = 0; y < height; ++y) png_write_row(png_, &pixels[y * row_size]);
    png_write_end(png_, nullptr);
    return std::move(file_);
  }

 private:
  static void on_write(png_structp png, png_bytep bytes, std::size_t count) {
    auto& file = *static_cast<std::vector<std::uint8_t>*>(png_get_io_ptr(png));
    file.insert(file.end(), bytes, bytes + count);
  }

  std::vector<std::uint8_t> file_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

PhotoHeader read_png_header(Bytes file) { return PngDecoder(file).read_header(); }

StoredPhoto decode_png(Bytes file, const DecodeOptions& /*options*/) {
  return PngDecoder(file).decode();
}

std::vector<std::uint8_t> png_bytes(int width, int height, int channels, Bytes pixels) {
  if (std::min(width, height) < 1 || std::max(width, height) > PNG_USER_WIDTH_MAX ||
      pixels.size() != static_cast<std::size_t>(width) * height * channels) {
    fail("cannot encode {}x{} pixels as PNG; choose another size", width, height);
  }
  return PngEncoder().encode(width, height, channels, pixels);
}

void write_png(const std::filesystem::path& file, int width, int height, int channels,
               Bytes pixels) {
  std::vector<std::uint8_t> encoded;
  try {
    encoded = png_bytes(width, height, channels, pixels);
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
  write_file_atomically(file, encoded);
}

void save_png(const std::filesystem::path& file, const Picture& picture, Vec3 background) {
  check_picture(picture);
  std::vector<std::array<std::uint8_t, 3>> pixels(picture.pixels.size());
  std::ranges::transform(picture.pixels, pixels.begin(), [&](const Rgba& pixel) {
    const Vec3 color = pixel.over(background);
    return std::array{quantize<std::uint8_t>(color.x), quantize<std::uint8_t>(color.y),
                      quantize<std::uint8_t>(color.z)};
  });

  write_png(file, picture.width, picture.height, 3,
            {reinterpret_cast<const std::uint8_t*>(pixels.data()), 3 * pixels.size()});
}

}  // namespace hashlight
