#pragma once

#include "hashlight/camera.h"
#include "hashlight/picture.h"
#include "image/pixel.h"

namespace hashlight::splats {

/// A training photo with its refined camera.
struct Lesson {
  Camera camera;
  const Photo* photo = nullptr;
  bool is_cut_out = false;        ///< Some pixel is transparent rather than masked.
  bool is_against_black = false;  ///< Black may stand for empty space.

  static bool shows_through(const Photo& photo) {
    if (!photo.has_alpha) return false;
    const std::uint8_t* const bytes = photo.bytes.data();
    for (std::size_t i = 0; i < std::size_t{1} * photo.width * photo.height; ++i) {
      if (read_pixel(bytes, photo.format, i).alpha < 1 && !is_masked(bytes, photo.format, i)) {
        return true;
      }
    }
    return false;
  }
};

}  // namespace hashlight::splats
