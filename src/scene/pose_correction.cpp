#include "scene/pose_correction.h"

namespace hashlight {

Pose corrected(Pose stated, PoseCorrection correction) {
  auto [axes, position] = stated;
  if (correction.transpose) axes = transpose(axes);
  if (correction.invert) {
    axes = transpose(axes);
    position = -(axes * position);
  }
  if (correction.opencv_axes) axes = {axes.x, -axes.y, -axes.z};
  return {axes, position};
}

Pose as_stated(Pose pose, PoseCorrection correction) {
  // Each step is its own inverse.
  pose = corrected(pose, {.opencv_axes = correction.opencv_axes});
  pose = corrected(pose, {.invert = correction.invert});
  return corrected(pose, {.transpose = correction.transpose});
}

}  // namespace hashlight
