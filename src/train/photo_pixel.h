#pragma once

#include <cstdint>

#include "math/random.h"
#include "train/training_photo.h"

namespace hashlight {

/// One resident pixel of the training photos.
struct PhotoPixel {
  const TrainingPhoto* photo = nullptr;
  int x = 0, row = 0;

  /// Pixel `number` of a sequence that takes the photos in turn, and covers each evenly by the R2
  /// sequence (Roberts, 2018). A short run sees each pixel about once, and chance would repeat some
  /// and miss others.
  HL_HOST_DEVICE static PhotoPixel of_sequence(const TrainingSet& set, std::uint32_t number) {
    const std::uint32_t index = number % set.photo_count, turn = number / set.photo_count;
    const auto scaled = [](std::uint32_t fraction, int side) {
      return static_cast<int>(std::uint64_t{fraction} * side >> 32);
    };
    const TrainingPhoto& photo = set.photos[index];
    return {&photo, scaled(turn * 0xc13fa9a9U + scramble(index), photo.camera.intrinsics.width),
            scaled(turn * 0x91e10da5U + scramble(~index), photo.rows())};
  }

  HL_HOST_DEVICE bool is_masked() const {
    return hashlight::is_masked(photo->row(row), photo->format, x);
  }
  HL_HOST_DEVICE Rgba color() const { return read_pixel(photo->row(row), photo->format, x); }
  HL_HOST_DEVICE Vec2 center() const {
    return {static_cast<float>(x) + 0.5F,
            static_cast<float>(photo->first_row + row * photo->row_step) + 0.5F};
  }
};

}  // namespace hashlight
