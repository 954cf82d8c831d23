// What an importer hands to the loader: the claims of a camera file, before any photo is opened.
// Finding and decoding photos, fitting intrinsics, ordering, holding out and framing are the
// loader's work, so that every format gets them alike.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "hashlight/scene.h"
#include "scene/framing.h"
#include "scene/stated_camera.h"

namespace hashlight {

struct FrameDescription {
  std::string image;  ///< The photo's path as `tidy_path` leaves it. It need not exist.
  Split split = Split::kTrain;
  StatedIntrinsics intrinsics;
  Pose pose;  ///< From `pose_from_axes`.
};

struct SceneDescription {
  std::filesystem::path folder;  ///< What the photos' paths are relative to.
  std::vector<FrameDescription> frames;
  std::vector<SkippedFrame> skipped;
  std::vector<std::string> notes;
  StatedFraming framing;
  std::vector<Vec3d> points;
};

}  // namespace hashlight
