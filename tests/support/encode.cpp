#include "support/encode.h"

#include <png.h>
#include <tinyexr.h>

#include <array>
#include <cstdio>
#include <cstdlib>

// This relies on <cstdio>.
#include <jpeglib.h>

#include "core/file.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

void set_palette(png_structp png, png_infop info, const std::vector<std::uint8_t>& entries) {
  std::vector<png_color> colors;
  std::vector<png_byte> alphas;
  for (std::size_t at = 0; at < entries.size(); at += 4) {
    colors.push_back({entries[at], entries[at + 1], entries[at + 2]});
    alphas.push_back(entries[at + 3]);
  }
  png_set_PLTE(png, info, colors.data(), static_cast<int>(colors.size()));
  png_set_tRNS(png, info, alphas.data(), static_cast<int>(alphas.size()), nullptr);
}

void write_exif(jpeg_compress_struct& jpeg, int orientation) {
  std::array<JOCTET, 32> exif{'E', 'x', 'i', 'f', 0, 0,    'M', 'M', 0, 42, 0, 0,
                              0,   8,   0,   1,   1, 0x12, 0,   3,   0, 0,  0, 1};
  exif[25] = static_cast<JOCTET>(orientation);
  jpeg_write_marker(&jpeg, JPEG_APP0 + 1, exif.data(), exif.size());
}

}  // namespace

std::string encode_png(int width, const std::vector<int>& samples, const PngOptions& options) {
  constexpr std::array kTypes{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                              PNG_COLOR_TYPE_RGB_ALPHA};
  const std::size_t height = samples.size() / width / options.channels;
  std::vector<png_byte> bytes;
  for (const int sample : samples) {
    if (options.bits == 16) bytes.push_back(static_cast<png_byte>(sample >> 8));
    bytes.push_back(static_cast<png_byte>(sample));
  }
  std::vector<png_bytep> rows;
  for (std::size_t y = 0; y < height; ++y) rows.push_back(&bytes[y * bytes.size() / height]);

  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + size);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, width, height, options.bits,
               options.palette.empty() ? kTypes[options.channels - 1] : PNG_COLOR_TYPE_PALETTE,
               options.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!options.palette.empty()) set_palette(png, info, options.palette);
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_PACKING, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

std::string encode_jpeg(int width, std::vector<std::uint8_t> samples, const JpegOptions& options) {
  jpeg_compress_struct jpeg{};
  jpeg_error_mgr errors{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &data, &size);
  const std::size_t stride = static_cast<std::size_t>(width) * options.channels;
  jpeg.image_width = width;
  jpeg.image_height = samples.size() / stride;
  jpeg.input_components = options.channels;
  jpeg.in_color_space =
      std::array{JCS_GRAYSCALE, JCS_UNKNOWN, JCS_RGB, JCS_CMYK}[options.channels - 1];
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (options.progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);
  if (options.exif_orientation != 0) write_exif(jpeg, options.exif_orientation);
  for (std::size_t at = 0; at < samples.size(); at += stride) {
    JSAMPROW row = &samples[at];
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(data, data + size);
  std::free(data);
  return file;
}

std::string encode_exr(int width, const std::vector<float>& samples, int channels) {
  const ScratchDir dir;
  const int height = static_cast<int>(samples.size()) / width / channels;
  SaveEXR(samples.data(), width, height, channels, 0, (dir / "a.exr").string().c_str(), nullptr);
  const std::vector<std::uint8_t> bytes = read_file(dir / "a.exr");
  return {bytes.begin(), bytes.end()};
}

std::string plain_png(int width, int height) {
  return encode_png(width, std::vector(static_cast<std::size_t>(width) * height, 128),
                    {.channels = 1});
}

}  // namespace hashlight::testing
