// Images in linear light: textures, environment maps, path-traced pictures and their gradients.
#pragma once

#include <filesystem>
#include <vector>

#include "hashlight/vec.h"

namespace hashlight {

struct alignas(16) Texel {
  Vec3 rgb;
  float alpha = 0;
};

struct LinearImage {
  int width = 0, height = 0;
  std::vector<Texel> texels;  ///< In rows from the top.

  static LinearImage filled(int width, int height, Vec3 rgb) {
    return {width, height, std::vector<Texel>(std::size_t{1} * width * height, {rgb, 1})};
  }
};

/// Decodes a Radiance (.hdr) or OpenEXR file, told apart by content. Negative values and those that
/// are no number become 0.
LinearImage load_environment(const std::filesystem::path& file);

}  // namespace hashlight
