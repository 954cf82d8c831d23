#include "asset/target_photos.h"

#include "camera/lens.h"
#include "camera/sub_camera.h"
#include "core/fail.h"
#include "device/parallel.h"
#include "image/photo.h"
#include "scene/training_frames.h"

namespace hashlight::fitting {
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

TargetPhotos::TargetPhotos(const Processor& processor, const Mesh& mesh, Vec3d origin,
                           const Scene& scene, const Renderable& model, double pixels)
    : views_(*processor.executor) {
  constexpr std::size_t kMaxPhotos = 128;
  const std::vector<const Frame*> frames = training_frames(scene);
  if (frames.empty()) fail("an asset is fitted to training photos, and the scene has none");
  std::vector<Frame> parts(lesser(frames.size(), kMaxPhotos));
  const auto frame_of = [&](std::size_t i) { return frames[i * frames.size() / parts.size()]; };
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i].camera = model.refined(frame_of(i)->camera);
  parallel_for(parts.size(), 1, [&](std::size_t i) {
    Camera& camera = parts[i].camera;
    const PixelBox box = box_around(mesh, camera);
    const double excess = std::sqrt(1.0 * box.width * box.height / pixels);
    const int factor = lesser(static_cast<int>(std::ceil(excess)), lesser(box.width, box.height));
    const Photo& photo = parts[i].photo = downscaled(cut_from(frame_of(i)->photo, box), factor);
    camera =
        resized(part_of(camera, box.left, box.top, photo.width * factor, photo.height * factor),
                photo.width, photo.height);
  });

  std::vector<PhotoView> views;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    pixels_ += std::size_t{1} * parts[i].photo.width * parts[i].photo.height;
    bytes_.push_back(processor.array_of(parts[i].photo.bytes));
    views.push_back({RayCamera::from(parts[i].camera, {.offset = -origin}), bytes_.back().data(),
                     parts[i].photo.format, frame_of(i)->photo.has_alpha});
  }
  views_.assign(views);
}

}  // namespace hashlight::fitting
