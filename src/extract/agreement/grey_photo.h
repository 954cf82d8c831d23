#pragma once

#include "extract/rendered_view.h"
#include "hashlight/scene.h"

namespace hashlight {

/// The brightness that a training photo shows at each pixel of a rendered view from its place.
class GreyPhoto {
 public:
  GreyPhoto() = default;
  /// `taken_with` is the camera of the photo, as the model has refined it.
  GreyPhoto(const RenderedView& view, const Camera& taken_with, const Photo& photo);

  bool empty() const { return greys_.empty(); }
  float at(int pixel) const { return greys_[pixel]; }
  bool covers(float x, float y) const { return x > 0.5F && y > 0.5F && x < right_ && y < bottom_; }
  /// Bilinear, at a place that it covers.
  float at(float x, float y) const {
    const auto left = static_cast<int>(x - 0.5F), top = static_cast<int>(y - 0.5F);
    const float across = x - 0.5F - static_cast<float>(left);
    const int first = top * width_ + left;
    return mix(mix(at(first), at(first + 1), across),
               mix(at(first + width_), at(first + width_ + 1), across),
               y - 0.5F - static_cast<float>(top));
  }

 private:
  int width_ = 0;
  float right_ = 0, bottom_ = 0;
  std::vector<std::uint8_t> greys_;
};

/// One for each view. It is empty if the view is not from the place of a training photo.
std::vector<GreyPhoto> grey_photos(std::span<const RenderedView> views, const Renderable& model,
                                   const Scene& scene);

}  // namespace hashlight
