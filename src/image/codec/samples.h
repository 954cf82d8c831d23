// Pixels as the codecs' libraries hand them over, and their way into a photo.
#pragma once

#include <cstddef>
#include <cstdint>

#include "hashlight/linear_image.h"
#include "hashlight/picture.h"

namespace hashlight {

/// Rows of interleaved samples: grey or RGB, perhaps alpha, and perhaps others that are ignored.
struct Samples {
  int width = 0, height = 0;
  int colors = 3, channels = 3;
  int bits = 8;  ///< Integers of up to 16 bits take one byte or two. 32 stands for floats.
  bool premultiplied = false;
  const std::uint8_t* data = nullptr;
  std::size_t row_bytes = 0;

  int sample_bytes() const { return (bits + 7) / 8; }
};

/// Integers are taken as encoded, and floats as linear light.
Photo photo_of_samples(const Samples& samples);

/// The values as they are; integers become shares of their largest.
LinearImage image_of_samples(const Samples& samples);

/// Encodes linear light as sRGB, in a range that holds all of it.
Photo photo_of_light(LinearImage image, bool premultiplied);

DepthMap depths_in_red(const LinearImage& image);

}  // namespace hashlight
