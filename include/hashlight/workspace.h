// What a snapshot keeps of the user's work around a model.
#pragma once

#include <string>

#include "hashlight/vec.h"

namespace hashlight {

/// A turn, a change of size and a shift, in that order.
struct Similarity {
  Mat3d rotation;
  double scale = 1;
  Vec3d shift;

  Vec3d operator()(Vec3d point) const { return rotation * point * scale + shift; }

  friend Similarity inverse(const Similarity& move) {
    const Mat3d back = transpose(move.rotation);
    return {back, 1 / move.scale, back * move.shift / -move.scale};
  }
  friend Similarity operator*(const Similarity& second, const Similarity& first) {
    return {second.rotation * first.rotation, second.scale * first.scale, second(first.shift)};
  }
  friend bool operator==(const Similarity& a, const Similarity& b) {
    return a.rotation.x == b.rotation.x && a.rotation.y == b.rotation.y &&
           a.rotation.z == b.rotation.z && a.scale == b.scale && a.shift == b.shift;
  }
};

/// The units and axes in which a user sees, measures and exports a model. They are the dataset's
/// until it is levelled or scaled.
struct WorldFrame {
  Similarity from_dataset;
  bool is_level = false;  ///< The ground is at z = 0, and +z is up.

  friend bool operator==(const WorldFrame&, const WorldFrame&) = default;
};

/// Engines store it, and go on working in the dataset's frame.
struct Workspace {
  WorldFrame frame;
  std::string notes;  ///< Any text in UTF-8. The program keeps a JSON object there.
};

}  // namespace hashlight
