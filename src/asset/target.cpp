#include "asset/target.h"

#include <utility>

#include "camera/lens.h"
#include "camera/sub_camera.h"
#include "core/fail.h"
#include "device/parallel.h"
#include "image/photo.h"
#include "image/pixel.h"
#include "image/srgb.h"

namespace hashlight {
namespace {

struct PixelBox {
  int left = 0, top = 0, width = 0, height = 0;
};

/// The part of a picture that shows the mesh and a little around it, or else all of it.
PixelBox box_around(const Mesh& mesh, const Camera& camera) {
  constexpr float kMargin = 0.06F;
  const Intrinsics& k = camera.intrinsics;
  const Vec2 size{static_cast<float>(k.width), static_cast<float>(k.height)};
  Vec2 low = size, high;
  for (std::size_t i = 0; i < mesh.positions.size(); i += 1 + mesh.positions.size() / 2000) {
    const Vec3d local =
        transpose(camera.pose.rotation) * (mesh.positions[i] - camera.pose.position);
    if (local.z >= 0) return {0, 0, k.width, k.height};
    const Vec2 pixel = project(k, local.as<float>());
    low = {lesser(low.x, pixel.x), lesser(low.y, pixel.y)};
    high = {greater(high.x, pixel.x), greater(high.y, pixel.y)};
  }
  const float margin = 2 + kMargin * greater(high.x - low.x, high.y - low.y);
  const auto within = [](float at, float limit) {
    return static_cast<int>(clamp(at, 0.0F, limit));
  };
  const int left = within(low.x - margin, size.x), top = within(low.y - margin, size.y);
  const PixelBox box{left, top, within(high.x + margin, size.x) - left,
                     within(high.y + margin, size.y) - top};
  return box.width > 0 && box.height > 0 ? box : PixelBox{0, 0, k.width, k.height};
}

Photo cut_from(const Photo& photo, const PixelBox& box) {
  Photo part = blank_photo(box.width, box.height, photo.format);
  part.has_alpha = photo.has_alpha;
  const std::size_t pixel = photo.format.bytes_per_pixel();
  for (int y = 0; y < box.height; ++y) {
    const std::size_t first = (std::size_t{1} * (box.top + y) * photo.width + box.left) * pixel;
    std::copy_n(&photo.bytes[first], box.width * pixel, row_of(part, y));
  }
  return part;
}

}  // namespace

std::vector<FitTarget> FitTarget::all_of(const Mesh& mesh, const Scene& scene,
                                         const Renderable& model, double pixels) {
  constexpr std::size_t kMaxTargets = 128;
  std::vector<const Frame*> frames;
  for (const Frame& frame : scene.frames) {
    if (frame.split == Split::kTrain && !frame.photo.bytes.empty()) frames.push_back(&frame);
  }
  if (frames.empty()) fail("an asset is fitted to training photos, and the scene has none");
  std::vector<FitTarget> targets(lesser(frames.size(), kMaxTargets));
  const auto frame_of = [&](std::size_t i) { return frames[i * frames.size() / targets.size()]; };
  for (std::size_t i = 0; i < targets.size(); ++i)
    targets[i].camera = model.refined(frame_of(i)->camera);
  parallel_for(targets.size(), 1, [&](std::size_t i) {
    auto& [camera, photo] = targets[i];
    const PixelBox box = box_around(mesh, camera);
    const double excess = std::sqrt(1.0 * box.width * box.height / pixels);
    const int factor = lesser(static_cast<int>(std::ceil(excess)), lesser(box.width, box.height));
    photo = downscaled(cut_from(frame_of(i)->photo, box), factor);
    photo.has_alpha = frame_of(i)->photo.has_alpha;
    camera =
        resized(part_of(camera, box.left, box.top, photo.width * factor, photo.height * factor),
                photo.width, photo.height);
  });
  return targets;
}

void FitTarget::turn_into_gradient(LinearImage& picture) const {
  constexpr float kOpaque = 0.99F, kClipped = 0.98F, kHuber = 0.3F;
  // The error is taken in linear light, where the picture's noise averages out, and is then scaled
  // by the slope of the sRGB curve at the photo's value.
  const auto slope_at = [](float encoded) {
    constexpr float kDarkest = 0.2F, kStep = 0.01F;
    const float from = greater(encoded, kDarkest);
    return kStep / (srgb_to_linear(from + kStep) - srgb_to_linear(from));
  };
  const bool clips = photo.format.range == 1;
  const auto gradient = [&](float value, float encoded) {
    const float error = value - srgb_to_linear(encoded);
    if (clips && encoded > kClipped && error > 0) return 0.0F;
    const float slope = slope_at(encoded);
    return clamp(error * slope, -kHuber, kHuber) * slope;
  };
  parallel_for(picture.texels.size(), 1 << 12, [&](std::size_t i) {
    const Texel traced = std::exchange(picture.texels[i], {});
    const Rgba wanted = read_pixel(photo.bytes.data(), photo.format, i);
    if (traced.alpha < kOpaque || wanted.alpha < kOpaque) return;
    picture.texels[i].rgb = {gradient(traced.rgb.x, wanted.rgb.x),
                             gradient(traced.rgb.y, wanted.rgb.y),
                             gradient(traced.rgb.z, wanted.rgb.z)};
  });
}

}  // namespace hashlight
