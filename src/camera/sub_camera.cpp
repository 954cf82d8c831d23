#include "camera/sub_camera.h"

namespace hashlight {
namespace {

float share_of(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

}  // namespace

Camera resized(Camera camera, int width, int height) {
  Intrinsics& in = camera.intrinsics;
  const float across = share_of(width, in.width), down = share_of(height, in.height);
  in = {width, height, in.fx * across, in.fy * down, in.cx * across, in.cy * down, in.lens};
  return camera;
}

Camera part_of(Camera camera, int left, int top, int width, int height) {
  Intrinsics& in = camera.intrinsics;
  if (camera.motion) {
    Shutter& shutter = camera.motion->shutter;
    shutter.start +=
        shutter.across * share_of(left, in.width) + shutter.down * share_of(top, in.height);
    shutter.across *= share_of(width, in.width);
    shutter.down *= share_of(height, in.height);
  }
  in.width = width;
  in.height = height;
  in.cx -= static_cast<float>(left);
  in.cy -= static_cast<float>(top);
  return camera;
}

double length_of_pixels(const Intrinsics& intrinsics, double pixels, double depth) {
  return pixels / intrinsics.fy * (intrinsics.lens.model == LensModel::kOrthographic ? 1 : depth);
}

Band band_of(const Camera& camera, int index, int count) {
  const Intrinsics& whole = camera.intrinsics;
  const int top = whole.height * index / count, bottom = whole.height * (index + 1) / count;
  return {part_of(camera, 0, top, whole.width, bottom - top), top};
}

}  // namespace hashlight
