// Image files for tests, as strings of bytes. Samples are in rows from the top.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace hashlight::testing {

struct PngOptions {
  int channels = 4;  ///< Grey, grey and alpha, RGB or RGBA.
  int bits = 8;
  bool interlaced = false;
  std::vector<std::uint8_t> palette = {};  ///< RGBA entries. If given, the samples index it.
};

struct JpegOptions {
  int channels = 3;  ///< Grey, RGB or inverted CMYK.
  bool progressive = false;
  int exif_orientation = 0;
};

std::string encode_png(int width, const std::vector<int>& samples, const PngOptions& options = {});
std::string encode_jpeg(int width, std::vector<std::uint8_t> samples,
                        const JpegOptions& options = {});
std::string encode_exr(int width, const std::vector<float>& samples, int channels);

/// An opaque PNG of one grey.
std::string plain_png(int width, int height);

}  // namespace hashlight::testing
