#include "image/depth_files.h"

#include <png.h>

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/file.h"

namespace hashlight {
namespace {

bool is_too_far_for_png(float depth) { return depth * kDepthCountsPerUnit >= 65535.5F; }

}  // namespace

std::size_t count_too_far_for_png(const SurfaceMap& surface) {
  return std::ranges::count_if(surface.depths, is_too_far_for_png);
}

void save_depth_png(const std::filesystem::path& file, const SurfaceMap& surface) {
  std::vector<std::uint16_t> counts(surface.depths.size());
  std::ranges::transform(surface.depths, counts.begin(), [](float depth) {
    return depth > 0 && !is_too_far_for_png(depth) ? std::lround(depth * kDepthCountsPerUnit) : 0;
  });
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(surface.width),
                  .height = static_cast<png_uint_32>(surface.height),
                  .format = PNG_FORMAT_LINEAR_Y,
                  .flags = PNG_IMAGE_FLAG_COLORSPACE_NOT_sRGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<std::uint8_t> bytes(size);
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, counts.data(), 0, nullptr) == 0) {
    fail("{}: cannot encode {}x{} pixels as PNG; choose another size", file.string(), surface.width,
         surface.height);
  }
  write_file_atomically(file, {bytes.data(), size});
}

void save_depth_npy(const std::filesystem::path& file, const SurfaceMap& surface) {
  // The magic word, version 1.0, and the length that pads the header to 128 bytes.
  constexpr std::string_view kLead{"\x93NUMPY\x01\x00\x76\x00", 10};
  std::string bytes =
      fmt::format("{}{:117}\n", kLead,
                  fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}",
                              surface.height, surface.width));
  bytes.append(reinterpret_cast<const char*>(surface.depths.data()),
               sizeof(float) * surface.depths.size());
  write_file_atomically(file, bytes);
}

}  // namespace hashlight
