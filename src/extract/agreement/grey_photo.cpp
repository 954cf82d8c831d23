#include "extract/agreement/grey_photo.h"

#include "device/parallel.h"
#include "image/photo.h"
#include "image/pixel.h"
#include "scene/training_frames.h"

namespace hashlight {
namespace {

/// The mean over a square of side `side` around a place, in which pixels count by their overlap.
float mean_grey(const Photo& photo, Vec2 place, float side) {
  if (!(place.x > 0 && place.y > 0 && place.x < photo.width && place.y < photo.height)) return 0;
  const float half = greater(side, 1.0F) / 2;
  const auto overlap = [&](int pixel, float middle) {
    return lesser(pixel + 1.0F, middle + half) - greater(static_cast<float>(pixel), middle - half);
  };
  float sum = 0, weights = 0;
  for (int y = greater(static_cast<int>(place.y - half), 0); y < photo.height && y < place.y + half;
       ++y) {
    for (int x = greater(static_cast<int>(place.x - half), 0);
         x < photo.width && x < place.x + half; ++x) {
      const Rgba pixel =
          read_pixel(photo.bytes.data(), photo.format, std::size_t{1} * y * photo.width + x);
      const float weight = overlap(x, place.x) * overlap(y, place.y);
      sum += weight * dot(pixel.rgb, {0.3F, 0.5F, 0.2F});
      weights += weight;
    }
  }
  return sum / weights;
}

}  // namespace

GreyPhoto::GreyPhoto(const RenderedView& view, const Camera& taken_with, const Photo& photo)
    : width_(view.pinhole().width),
      right_(static_cast<float>(width_) - 0.51F),
      bottom_(static_cast<float>(view.pinhole().height) - 0.51F),
      greys_(std::size_t{1} * width_ * view.pinhole().height) {
  const Mat3 turn = (transpose(taken_with.pose.rotation) * view.camera().pose.rotation).as<float>();
  const Pinhole local(view.camera().intrinsics, turn, {});
  parallel_for(local.height, 8, [&](std::size_t y) {
    for (int x = 0; x < width_; ++x) {
      const Vec2 place =
          project(taken_with.intrinsics, normalize(local.ray(x, static_cast<int>(y))));
      greys_[y * width_ + x] = quantize<std::uint8_t>(mean_grey(photo, place, view.photo_zoom()));
    }
  });
}

std::vector<GreyPhoto> grey_photos(std::span<const RenderedView> views, const Renderable& model,
                                   const Scene& scene) {
  std::vector<std::pair<Camera, const Photo*>> taken;
  for (const Frame& frame : scene.frames) {
    const bool is_usable =
        has_training_photo(frame) && frame.camera.intrinsics.lens.model != LensModel::kOrthographic;
    if (is_usable) taken.emplace_back(model.refined(frame.camera), &frame.photo);
  }
  std::vector<GreyPhoto> photos(views.size());
  for (std::size_t i = 0; i < views.size() && !taken.empty(); ++i) {
    const Pose& pose = views[i].camera().pose;
    const auto& [camera, photo] = *std::ranges::max_element(taken, {}, [&](const auto& one) {
      return one.first.pose.position == pose.position
                 ? dot(one.first.pose.rotation.z, pose.rotation.z)
                 : -2;
    });
    if (camera.pose.position == pose.position) photos[i] = {views[i], camera, *photo};
  }
  return photos;
}

}  // namespace hashlight
