// Photos as cameras, editors and renderers write them, as strings of bytes.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hashlight::testing {

struct TiffOptions {
  int channels = 3;  ///< Grey, grey and alpha, RGB or RGBA.
  int bits = 8;      ///< 32 stands for floats.
  bool tiled = false, planar = false, big_endian = false, premultiplied = false;
  bool white_is_zero = false;
  int orientation = 1;
  std::vector<std::uint8_t> profile = {};
};

/// With LZW. `samples` are shares of the largest integer, or the floats themselves.
std::string encode_tiff(int width, const std::vector<float>& samples, const TiffOptions& options);

/// A Bayer mosaic of 64×48 pixels that all see this linear sRGB colour, with red doubled by the
/// white balance.
std::string encode_dng(std::array<float, 3> color, int orientation = 1);

/// Lossless.
std::string encode_webp(int width, const std::vector<std::uint8_t>& rgba);

/// 64×32 pixels of one colour, in Display P3 if asked. It is empty if libheif has no encoder.
std::string encode_heic(std::array<std::uint8_t, 3> color, bool display_p3 = false);

struct ExrOptions {
  int compression = 3;  ///< As OpenEXR numbers them, from 0 to 9.
  bool upward = false, tiled = false, aces = false;
  std::optional<std::array<int, 4>>
      display;  ///< Its first and last pixel. The data starts at 0, 0.
};

/// Half floats, in rows from the top.
std::string encode_exr_channels(int width,
                                const std::map<std::string, std::vector<float>>& channels,
                                const ExrOptions& options = {});

}  // namespace hashlight::testing
