// The values whose edits can be undone. Their points are in the frame that the model is shown in.
#pragma once

#include <string>
#include <vector>

#include "hashlight/camera_path.h"
#include "hashlight/render.h"
#include "hashlight/workspace.h"

namespace hashlight::viewer {

struct Crop {
  bool on = false;
  CropBox box;  ///< Remembered while it is off.
};

/// An erasure or a change of the selection, which the session's history holds.
struct ModelEdit {};

/// Two points of the surface.
struct Measurement {
  Vec3d from, to;
};

struct NamedView {
  std::string name;
  Keyframe camera;
};

// When the frame changes by `move`, these keep a value where it is on the model.
void carry(Crop& crop, const Similarity& move);
void carry(CameraPath& path, const Similarity& move);
void carry(std::vector<Measurement>& measurements, const Similarity& move);
void carry(std::vector<NamedView>& views, const Similarity& move);
inline void carry(ModelEdit& /*edit*/, const Similarity& /*move*/) {}
inline void carry(WorldFrame& /*frame*/, const Similarity& /*move*/) {}

}  // namespace hashlight::viewer
