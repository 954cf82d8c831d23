#include "image/checks.h"

#include <cmath>
#include <string_view>

#include "core/fail.h"

namespace hashlight {
namespace {

void check_array(std::string_view owner, const auto& sized, std::string_view array,
                 std::size_t size, int each_pixel = 1) {
  if (sized.width < 1 || sized.height < 1) {
    fail("the {} has {}x{} pixels; give it at least one", owner, sized.width, sized.height);
  }
  const double needed = 1.0 * sized.width * sized.height * each_pixel;
  if (static_cast<double>(size) != needed) {
    fail("the {} of {}x{} pixels has {} {}; give it {:.0f}", owner, sized.width, sized.height, size,
         array, needed);
  }
}

}  // namespace

void check_photo(const Photo& photo) {
  check_array("photo", photo, "bytes", photo.bytes.size(), photo.format.bytes_per_pixel());
  if (!(photo.format.range > 0 && std::isfinite(photo.format.range))) {
    fail("the photo has a range of {}; make it positive and finite", photo.format.range);
  }
}

void check_picture(const Picture& picture) {
  check_array("picture", picture, "pixels", picture.pixels.size());
}

void check_depth_map(const DepthMap& map) {
  if (map.width == 0 && map.height == 0 && map.depths.empty()) return;
  check_array("depth map", map, "depths", map.depths.size());
}

void check_depths(const SurfaceMap& surface) {
  check_array("surface map", surface, "depths", surface.depths.size());
}

void check_normals(const SurfaceMap& surface) {
  check_array("surface map", surface, "normals", surface.normals.size());
}

}  // namespace hashlight
