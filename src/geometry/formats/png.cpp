#include <png.h>

#include "core/fail.h"
#include "geometry/formats/formats.h"

namespace hashlight {
namespace {

FileBytes encode_pixels(png_uint_32 width, png_uint_32 height, png_uint_32 format,
                        const void* pixels) {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = width,
                  .height = height,
                  .format = format,
                  .flags = PNG_IMAGE_FLAG_FAST};
  FileBytes bytes(PNG_IMAGE_PNG_SIZE_MAX(image));
  png_alloc_size_t size = bytes.size();
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels, 0, nullptr) == 0) {
    fail("cannot encode a PNG of {}x{}; choose a smaller size", width, height);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

FileBytes encode_texture_png(const Texture& texture) {
  return encode_pixels(texture.size, texture.size, PNG_FORMAT_RGB, texture.texels.data());
}

FileBytes encode_gray_png(int width, int height, std::span<const std::uint8_t> pixels) {
  return encode_pixels(width, height, PNG_FORMAT_GRAY, pixels.data());
}

}  // namespace hashlight
