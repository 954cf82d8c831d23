// Making and reshaping photos. Errors hold the cause and the remedy; the caller adds the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "core/math.h"
#include "hashlight/image.h"

namespace hashlight {

/// A photo of zeros. Throws if the size is implausible.
Photo blank_photo(int width, int height, PixelFormat format = {});

std::uint8_t* row_of(Photo& photo, int y);

/// The channel value nearest to a share of full. NaN becomes 0.
template <typename Channel>
Channel quantize(float share) {
  constexpr float kFull = std::numeric_limits<Channel>::max();
  return static_cast<Channel>(lesser(greater(0.0F, share), 1.0F) * kFull + 0.5F);
}

/// Sets a pixel of a 16-bit photo. `color` is straight, as a share of the photo's range.
void write_wide_pixel(Photo& photo, std::size_t index, Vec3 color, float alpha);

bool any_transparent(const Photo& photo);

/// Averages premultiplied colour over squares of side `factor`, into 16 bits so that the means are
/// not rounded again. Columns and rows left over at the right and the bottom are dropped, which
/// keeps pixels square and divides every pixel coordinate by exactly `factor`.
Photo downscaled(Photo photo, int factor);

/// Turns and mirrors `photo` as an EXIF orientation (1 to 8) asks.
Photo oriented(const Photo& photo, int exif_orientation);

/// Whether an EXIF orientation swaps width and height.
inline bool swaps_sides(int exif_orientation) { return exif_orientation >= 5; }

}  // namespace hashlight
