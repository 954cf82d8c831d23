// Making and reshaping photos. Errors hold the cause and the remedy; the caller adds the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <vector>

#include "hashlight/image.h"
#include "math/scalar.h"

namespace hashlight {

/// The bytes of an image file. One past the limits is refused unread, by an error that names it.
std::vector<std::uint8_t> read_photo_file(const std::filesystem::path& file);

/// A photo of zeros. Throws if the size is implausible.
Photo blank_photo(int width, int height, PixelFormat format = {});

std::uint8_t* row_of(Photo& photo, int y);

/// The channel value nearest to a share of full. NaN becomes 0.
template <typename Channel>
Channel quantize(float share) {
  constexpr float kFull = std::numeric_limits<Channel>::max();
  return static_cast<Channel>(lesser(greater(0.0F, share), 1.0F) * kFull + 0.5F);
}

/// `color` is straight, as a share of the photo's range.
void write_pixel(Photo& photo, std::size_t index, Vec3 color, float alpha);
/// Keeps the colour, unless the pixel becomes empty. A masked pixel stays so.
void write_alpha(Photo& photo, std::size_t index, float alpha);
void write_masked(Photo& photo, std::size_t index);

/// Masked pixels do not count.
bool any_transparent(const Photo& photo);

/// Along a line of `to` pixels, the one under the centre of pixel `at` of a line of `from`.
inline int nearest_pixel(int at, int from, int to) {
  return static_cast<int>((2 * std::int64_t{at} + 1) * to / (2 * std::int64_t{from}));
}

/// Whether `width` × `height` could be the original size, resized and rounded to whole pixels.
inline bool is_resized(double original_width, double original_height, int width, int height) {
  // Each side may be off by one pixel.
  return std::abs(width * original_height - height * original_width) <=
         original_width + original_height;
}

/// Throws unless an image of this size has the shape of `photo`, up to rounding.
void check_covers(int width, int height, const Photo& photo);

/// Averages premultiplied colour over squares of side `factor`, into 16 bits so that the means are
/// not rounded again. Columns and rows left over at the right and the bottom are dropped, which
/// keeps pixels square and divides every pixel coordinate by exactly `factor`. A square with a
/// masked pixel is masked.
Photo downscaled(Photo photo, int factor);

/// Turns and mirrors `photo` as an EXIF orientation (1 to 8) asks.
Photo oriented(const Photo& photo, int exif_orientation);

/// Whether an EXIF orientation swaps width and height.
inline bool swaps_sides(int exif_orientation) { return exif_orientation >= 5; }

}  // namespace hashlight
