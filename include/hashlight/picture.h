// Photos and rendered pictures in memory.
#pragma once

#include <cstdint>
#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

/// An sRGB-encoded colour, premultiplied by its alpha.
struct Rgba {
  Vec3 rgb;
  float alpha = 0;

  HL_HOST_DEVICE Vec3 over(Vec3 background) const { return rgb + background * (1 - alpha); }
};

/// How a photo's bytes are laid out: rows from the top, four unsigned channels a pixel, holding
/// sRGB-encoded colour and straight alpha. Full magenta with alpha 0 marks a masked pixel, which
/// training leaves out.
struct PixelFormat {
  bool wide = false;  ///< 16 bits a channel rather than 8.
  float range = 1;    ///< The colour of a full channel; above 1 for high dynamic range.

  HL_HOST_DEVICE int bytes_per_pixel() const { return wide ? 8 : 4; }
};

/// A decoded photo, kept compact because training holds all of them at once.
struct Photo {
  int width = 0, height = 0;
  PixelFormat format;
  bool has_alpha = false;  ///< Some pixel is not opaque.
  std::vector<std::uint8_t> bytes;
  /// The CRC-32 of the file that a scene's photo came from, at whatever size it was loaded; else 0.
  std::uint32_t checksum = 0;

  Rgba at(int x, int y) const;
};

/// What a camera file asks of its photos.
struct Retouching {
  bool white_is_empty = false, black_is_empty = false;
  bool straight_exr = false;  ///< The colour in EXR files is not premultiplied.
  float sharpen = 0;
};

/// Measured distances along the camera's axis, in the dataset's units and in rows from the top. It
/// covers its photo's view, at any size. 0 is unknown.
struct DepthMap {
  int width = 0, height = 0;
  std::vector<float> depths;
};

/// A rendered picture, in rows from the top.
struct Picture {
  int width = 0, height = 0;
  std::vector<Rgba> pixels;
};

}  // namespace hashlight
