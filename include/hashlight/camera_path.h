// A camera's flight through a scene, and the files that hold one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "hashlight/scene.h"

namespace hashlight {

/// A camera at one moment, in the dataset's units and axes.
struct Keyframe {
  Pose pose;
  double field_of_view = 50;  ///< Vertical, in degrees.
  double aperture = 0;        ///< As in `RenderOptions`.
  double focus_distance = 1;
  double time = 0;  ///< In seconds.
};

/// How a path gets from key to key. The first four are instant-ngp's spline orders 0 to 3.
enum class PathCurve : std::uint8_t {
  kJumps,
  kStraight,
  kQuadratic,    ///< A B-spline, which only comes near the keys.
  kCubic,        ///< Likewise.
  kThroughKeys,  ///< Meets each key at its time, and never changes its velocity abruptly.
};

struct CameraPath {
  std::vector<Keyframe> keys;  ///< In order of time. The path starts at the first.
  PathCurve curve = PathCurve::kThroughKeys;
  bool loop = false;
  double closing_seconds = 2;            ///< From the last key back to the first, in a loop.
  LensModel lens = LensModel::kPinhole;  ///< Or `kFisheye` or `kPanorama`.

  /// The video that the path's file asks for; 0 where it does not say.
  int width = 0, height = 0;
  double frames_per_second = 0;

  double seconds() const;
  /// The camera at a time on the keys' clock. Beyond its ends a path rests, and a loop repeats.
  /// There must be a key.
  Keyframe at(double time) const;
  /// Changes the pace evenly, so that the path takes this long.
  void stretch_to(double seconds);
};

/// A camera without distortion that sees what `key` does. A panorama sees all around.
Camera camera_of(const Keyframe& key, int width, int height, LensModel lens = LensModel::kPinhole);

/// One turn at a steady pace about the line through `center` along `up`, beginning at `start`.
CameraPath orbit_path(const Keyframe& start, Vec3d center, Vec3d up, double seconds = 8);

/// Reads a path of instant-ngp's or nerfstudio's. The former is stated in the model's frame. The
/// latter is stated relative to the photos' cameras, so it is refused if `scene` is null.
CameraPath load_camera_path(const std::filesystem::path& file, const Framing& framing,
                            const Scene* scene);

/// Writes instant-ngp's form, atomically. Loading it gives the same path, starting at time 0.
void save_camera_path(const std::filesystem::path& file, const CameraPath& path,
                      const Framing& framing);

}  // namespace hashlight
