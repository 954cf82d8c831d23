#include "session/sparse_psnr.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "hashlight/evaluation.h"
#include "image/metrics.h"
#include "image/pixel.h"

namespace hashlight {
namespace {

double lattice_psnr(Renderable& model, const View& view, int rays, Vec3 background) {
  const Photo& photo = *view.photo;
  const int stride =
      std::clamp(static_cast<int>(std::sqrt(1.0 * photo.width * photo.height / rays)), 1,
                 std::min(photo.width, photo.height));
  const int first = stride / 2;
  const auto s = static_cast<float>(stride), center = static_cast<float>(first) + 0.5F;
  Camera camera = model.refined(view.camera);
  Intrinsics& in = camera.intrinsics;
  in = {photo.width / stride,        photo.height / stride,       in.fx / s, in.fy / s,
        (in.cx - center) / s + 0.5F, (in.cy - center) / s + 0.5F, in.lens};
  const Picture picture = model.render(camera, kFastRender);

  double sum = 0, count = 0;
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const std::size_t index =
          std::size_t{1} * (y * stride + first) * photo.width + x * stride + first;
      if (is_masked(photo.bytes.data(), photo.format, index)) continue;
      const Vec3 miss = picture.pixels[y * picture.width + x].over(background) -
                        read_pixel(photo.bytes.data(), photo.format, index).over(background);
      sum += dot(miss, miss);
      count += 3;
    }
  }
  return psnr_of(sum / std::max(count, 1.0));
}

}  // namespace

double sparse_psnr(const OpenModel& model, const View& view, int rays, Vec3 background) {
  Renderable& shown = model.renderable();
  const std::optional<CropBox> crop = shown.crop();
  if (crop) shown.set_crop(std::nullopt);
  try {
    const double psnr =
        lattice_psnr(shown, view, model.shows_splats() ? INT_MAX : rays, background);
    if (crop) shown.set_crop(crop);
    return psnr;
  } catch (...) {
    if (crop) shown.set_crop(crop);
    throw;
  }
}

}  // namespace hashlight
