#include "image/photo.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "core/fail.h"
#include "core/file.h"
#include "image/codec/codec.h"
#include "image/pixel.h"

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace hashlight {
namespace {

std::size_t index_of(const Photo& photo, int x, int y) {
  return static_cast<std::size_t>(y) * photo.width + x;
}

template <typename Channel>
void store_pixel(Photo& photo, std::size_t index, Vec3 color, float alpha) {
  const std::array pixel{quantize<Channel>(color.x), quantize<Channel>(color.y),
                         quantize<Channel>(color.z), quantize<Channel>(alpha)};
  std::memcpy(&photo.bytes[index * sizeof pixel], &pixel, sizeof pixel);
}

/// Makes pixel (x, y) of `to`. It sums in integers, so the result is exact up to its rounding.
template <typename Channel>
void average_square(const Photo& from, int factor, int x, int y, Photo& to) {
  constexpr float kFull = std::numeric_limits<Channel>::max();
  Vector3<std::int64_t> color;
  std::int64_t alpha = 0;
  for (int row = y * factor; row < (y + 1) * factor; ++row) {
    for (int column = x * factor; column < (x + 1) * factor; ++column) {
      const std::size_t index = index_of(from, column, row);
      std::array<Channel, 4> pixel{};
      std::memcpy(&pixel, &from.bytes[index * sizeof pixel], sizeof pixel);
      if (pixel[3] == 0 && is_masked(from.bytes.data(), from.format, index)) {
        return write_masked(to, index_of(to, x, y));
      }
      color += Vector3<std::int64_t>{pixel[0], pixel[1], pixel[2]} * pixel[3];
      alpha += pixel[3];
    }
  }
  const auto weight = static_cast<float>(alpha);
  store_pixel<std::uint16_t>(to, index_of(to, x, y),
                             color.as<float>() / (kFull * greater(weight, 1.0F)),
                             weight / (kFull * square(static_cast<float>(factor))));
}

template <typename Channel>
void box_filter(const Photo& from, int factor, Photo& to) {
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) average_square<Channel>(from, factor, x, y, to);
  }
}

/// Large pages spare a 12-megapixel photo 12,000 page faults, for which threads also queue.
std::vector<std::uint8_t> zeroed_bytes(std::size_t size) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(size);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kLargePage = 2 << 20;
  void* start = bytes.data();
  std::size_t rest = size;
  if (std::align(kLargePage, kLargePage, start, rest) != nullptr) {
    madvise(start, rest / kLargePage * kLargePage, MADV_HUGEPAGE);
  }
#endif
  bytes.resize(size);
  return bytes;
}

}  // namespace

Rgba Photo::at(int x, int y) const {
  if (x < 0 || y < 0 || x >= width || y >= height ||
      index_of(*this, x, y) >= bytes.size() / format.bytes_per_pixel()) {
    fail("a photo of {}x{} pixels and {} bytes has no pixel ({}, {})", width, height, bytes.size(),
         x, y);
  }
  return read_pixel(bytes.data(), format, index_of(*this, x, y));
}

std::vector<std::uint8_t> read_photo_file(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMaxGib = 5;  // The largest EXR file holds 4 GiB of values.
  constexpr std::size_t kHeadBytes = 1 << 20, kLargeBytes = 32 << 20;
  std::error_code unreadable;
  const std::uintmax_t size = std::filesystem::file_size(file, unreadable);
  if (unreadable || size <= kLargeBytes) return read_file(file);
  if (size > kMaxGib << 30) {
    fail("{}: has over {} GiB, too much for an image; check that this is the right file",
         file.string(), kMaxGib);
  }
  try {
    read_photo_header(read_file(file, kHeadBytes));
  } catch (const ImplausibleSize& error) {
    fail("{}: {}", file.string(), error.what());
  } catch (const Error&) {
    // The header may be longer, and else decoding will name the cause.
  }
  return read_file(file);
}

Photo load_photo(const std::filesystem::path& file, int downscale) {
  const std::vector<std::uint8_t> bytes = read_photo_file(file);
  try {
    return downscaled(decode_photo(bytes), downscale);
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }
}

Photo blank_photo(int width, int height, PixelFormat format) {
  check_photo_size(width, height);
  const std::size_t size = static_cast<std::size_t>(width) * height * format.bytes_per_pixel();
  return {width, height, format, false, zeroed_bytes(size)};
}

std::uint8_t* row_of(Photo& photo, int y) {
  return &photo.bytes[index_of(photo, 0, y) * photo.format.bytes_per_pixel()];
}

void write_pixel(Photo& photo, std::size_t index, Vec3 color, float alpha) {
  if (photo.format.wide) {
    store_pixel<std::uint16_t>(photo, index, color, alpha);
  } else {
    store_pixel<std::uint8_t>(photo, index, color, alpha);
  }
}

void write_alpha(Photo& photo, std::size_t index, float alpha) {
  if (is_masked(photo.bytes.data(), photo.format, index)) return;
  const std::size_t size = photo.format.bytes_per_pixel();
  const int count =
      photo.format.wide ? quantize<std::uint16_t>(alpha) : quantize<std::uint8_t>(alpha);
  std::uint8_t* const pixel = &photo.bytes[index * size];
  // Empty magenta would read as masked.
  if (count == 0) std::fill_n(pixel, size, 0);
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(pixel + size / 4 * 3, &count, size / 4);
}

void write_masked(Photo& photo, std::size_t index) { write_pixel(photo, index, {1, 0, 1}, 0); }

bool any_transparent(const Photo& photo) {
  const std::size_t stride = photo.format.bytes_per_pixel();
  for (std::size_t end = stride; end <= photo.bytes.size(); end += stride) {
    // Alpha is a pixel's last byte or its last two.
    if ((photo.bytes[end - 1] & photo.bytes[end - stride / 4]) != 0xff &&
        !is_masked(photo.bytes.data(), photo.format, end / stride - 1)) {
      return true;
    }
  }
  return false;
}

void check_covers(int width, int height, const Photo& photo) {
  // The smaller of the two is the one that was rounded.
  const bool fits = width < photo.width ? is_resized(photo.width, photo.height, width, height)
                                        : is_resized(width, height, photo.width, photo.height);
  if (!fits) {
    fail("it is {}x{} and its photo {}x{}; give both one shape", width, height, photo.width,
         photo.height);
  }
}

Photo downscaled(Photo photo, int factor) {
  if (factor == 1) return photo;
  if (factor < 1 || factor > std::min(photo.width, photo.height)) {
    fail("cannot downscale {}x{} pixels by {}; choose a factor from 1 to {}", photo.width,
         photo.height, factor, std::min(photo.width, photo.height));
  }
  Photo small = blank_photo(photo.width / factor, photo.height / factor,
                            {.wide = true, .range = photo.format.range});
  if (photo.format.wide) {
    box_filter<std::uint16_t>(photo, factor, small);
  } else {
    box_filter<std::uint8_t>(photo, factor, small);
  }
  small.has_alpha = photo.has_alpha && any_transparent(small);
  return small;
}

Photo oriented(const Photo& photo, int exif_orientation) {
  const bool swap = swaps_sides(exif_orientation);
  const bool mirror_x = exif_orientation % 4 >= 2;        // 2, 3, 6 and 7.
  const bool mirror_y = (exif_orientation - 1) % 4 >= 2;  // 3, 4, 7 and 8.
  Photo result = photo;
  if (swap) std::swap(result.width, result.height);
  const std::size_t size = photo.format.bytes_per_pixel();
  for (int y = 0; y < result.height; ++y) {
    for (int x = 0; x < result.width; ++x) {
      const int u = mirror_x ? result.width - 1 - x : x;
      const int v = mirror_y ? result.height - 1 - y : y;
      const std::size_t source = swap ? index_of(photo, v, u) : index_of(photo, u, v);
      std::memcpy(&result.bytes[index_of(result, x, y) * size], &photo.bytes[source * size], size);
    }
  }
  return result;
}

}  // namespace hashlight
