// What an importer hands to the loader: the claims of a camera file, before any photo is opened.
// Finding and decoding photos, fitting intrinsics, ordering, holding out and framing are the
// loader's work, so that every format gets them alike.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "camera/stated_camera.h"
#include "hashlight/error.h"
#include "hashlight/scene.h"
#include "image/retouch.h"
#include "scene/framing.h"

namespace hashlight {

/// Paths are as `tidy_path` leaves them, and the files need not exist.
struct FrameDescription {
  std::string image;
  Split split = Split::kTrain;
  StatedIntrinsics intrinsics;
  Pose pose;  ///< From `pose_from_axes`.
  std::optional<Motion> motion;

  Retouching retouching;
  std::string mask;                    ///< Its black is ignored or empty.
  std::optional<double> image_circle;  ///< In stated pixels; what is outside it is ignored.
  std::string depth;
  std::optional<double> depth_unit;  ///< The length of one count.
};

struct SceneDescription {
  std::filesystem::path folder;  ///< What the frames' paths are relative to.
  std::vector<FrameDescription> frames;
  std::vector<SkippedFrame> skipped;
  std::vector<std::string> notes, warnings;
  StatedFraming framing;
  std::vector<Vec3d> points;
  std::optional<CropBox> crop;
  /// The files of cameras and points that were read, which no output may replace.
  std::vector<std::filesystem::path> sources;
  bool masks_are_silhouettes = false;  ///< The format says that their black is empty space.
  bool keeps_orientation = false;      ///< As in `Scene`.

  /// Adds the frame that `read()` returns, or skips it for the `Error` that it throws.
  template <typename Read>
  void add(const std::string& image, Read read) {
    try {
      frames.push_back(read());
      frames.back().image = image;
    } catch (const Error& error) {
      skipped.push_back({image, error.what()});
    }
  }

  /// Takes the finite ones of the points that `read()` returns. A scene can do without them, so an
  /// `Error` becomes a note.
  template <typename Read>
  void add_points(Read read) {
    try {
      points = read();
      std::erase_if(points, [](Vec3d point) { return !std::isfinite(length(point)); });
    } catch (const Error& error) {
      notes.push_back(std::string("the sparse points are not used: ") + error.what());
    }
  }
};

}  // namespace hashlight
