// What the cameras' poses alone say about a scene.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "hashlight/scene.h"

namespace hashlight {

/// The cameras of one frame or more.
class CameraRig {
 public:
  explicit CameraRig(std::span<const Frame> frames) : frames_(frames) {}

  std::span<const Frame> frames() const { return frames_; }

  /// The share of the frames that `holds` is true of.
  template <typename Predicate>
  double share(Predicate holds) const {
    return static_cast<double>(std::ranges::count_if(frames_, holds)) /
           static_cast<double>(frames_.size());
  }

  Vec3d centroid() const;
  double mean_distance(Vec3d point) const;
  /// Of unit length only if all cameras look one way.
  Vec3d mean_forward() const;

  /// Whether the positions are too close to give the scene a size.
  bool in_one_spot() const;

  /// The point nearest to all view axes in the least-squares sense, unless they are near parallel
  /// or meet behind the cameras.
  std::optional<Vec3d> point_of_convergence() const;

  Vec3d likely_up() const;
  /// The likely up, or an axis of the dataset if one is so close that it is surely meant.
  Vec3d up() const;

 private:
  Vec3d mean_up() const;

  std::span<const Frame> frames_;
};

}  // namespace hashlight
