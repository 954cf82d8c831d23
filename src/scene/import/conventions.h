// From other tools' poses and lenses to ours. OpenCV's axes are x right, y down and z forward.
#pragma once

#include <span>
#include <string_view>

#include "camera/stated_camera.h"

namespace hashlight {

/// The first three numbers of three rows, which are `stride` numbers long.
Mat3d matrix_of_rows(std::span<const double> values, int stride = 3);
/// The last column of three rows of four.
Vec3d translation_of_rows(std::span<const double> values);
inline Vec3d vector_of(std::span<const double> v) { return {v[0], v[1], v[2]}; }

/// `axes` is camera to world, in OpenCV's axes.
Pose pose_from_opencv(const Mat3d& axes, Vec3d position);
/// The same for the R and t that take a point from the world to the camera.
Pose pose_from_extrinsics(const Mat3d& rotation, Vec3d translation);

/// Brown's coefficients. Unlike OpenCV's, k4 multiplies r⁸.
struct BrownTerms {
  double k1 = 0, k2 = 0, k3 = 0, k4 = 0, p1 = 0, p2 = 0;
};

/// `stated` with these terms in a lens of `model`. OpenCV's lens has no r⁸, so its ratio is fitted
/// over the photo instead. Throws if that misses by half a pixel.
StatedIntrinsics with_brown_lens(StatedIntrinsics stated, const BrownTerms& terms,
                                 LensModel model = LensModel::kOpenCv);

/// These throw the reason for skipping a frame.
[[noreturn]] void refuse_lens(std::string_view name);
[[noreturn]] void refuse_unplaced(std::string_view tool);

}  // namespace hashlight
