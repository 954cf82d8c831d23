#pragma once

#include "hashlight/camera.h"
#include "hashlight/picture.h"
#include "image/photo.h"

namespace hashlight::splats {

/// A training photo with its refined camera.
struct Lesson {
  Camera camera;
  const Photo* photo = nullptr;
  bool is_cut_out = false;        ///< Some pixel is transparent rather than masked.
  bool is_against_black = false;  ///< Black may stand for empty space.

  static bool shows_through(const Photo& photo) {
    return photo.has_alpha && any_transparent(photo);
  }
};

}  // namespace hashlight::splats
