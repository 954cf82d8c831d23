#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "hashlight/camera.h"
#include "hashlight/framing.h"
#include "hashlight/image.h"
#include "hashlight/progress.h"
#include "hashlight/render.h"

namespace hashlight {

enum class Split : std::uint8_t { kTrain, kVal, kTest };

/// What the black of a photo's mask stands for.
enum class MaskMeaning : std::uint8_t {
  kAuto,    ///< Decided from the training masks and poses.
  kObject,  ///< Empty space around an object. The mask becomes the photo's alpha.
  kIgnore,  ///< Something that hides the scene, such as a passer-by.
};

/// How a frame was made from its files, so that `save_cameras` can describe it again.
struct FrameOrigin {
  int width = 0, height = 0;  ///< Of the photo before it was downscaled; 0 if it has no file.
  int downscale = 1;
  std::filesystem::path mask, depth;  ///< Absolute, or empty.
  std::optional<double> depth_unit;
  std::optional<double> image_circle;  ///< Its radius, as a share of the width.
  Retouching retouching;
};

/// One photo and the camera that took it.
struct Frame {
  std::string image;  ///< The photo's path relative to the scene, with `/` between folders.
  Split split = Split::kTrain;
  Camera camera;   ///< For the photo as loaded.
  Photo photo;     ///< Empty only for a missing photo under `SceneOptions::photos_optional`.
  DepthMap depth;  ///< Empty if the capture has none.
  FrameOrigin origin;
};

struct SkippedFrame {
  std::string image;
  std::string reason;
};

/// A capture: posed photos, in natural name order within each split.
struct Scene {
  std::filesystem::path source;  ///< The folder or camera file that was opened.
  std::vector<Frame> frames;
  std::vector<SkippedFrame> skipped;
  std::vector<std::string> notes;  ///< What was assumed or ignored, a line each.
  Framing framing;
  std::vector<Vec3d> points;    ///< Sparse points on surfaces, if the capture has any.
  std::optional<CropBox> crop;  ///< If the camera file states one.
  /// How far the cameras typically are from what they see, in the dataset's units. It is 0 if that
  /// is their distance from the centre of the framing, as it is for cameras around an object.
  double subject_distance = 0;
  /// Holds the photos if they are not with `source`, as the frames taken from a video are not.
  std::filesystem::path photo_folder;
  MaskMeaning masks = MaskMeaning::kAuto;  ///< How they were read; `kAuto` if there are none.
  /// What `open_scene` found likely to spoil training, a line each, with the remedy.
  std::vector<std::string> warnings;
  /// Test views that are listed to be rendered, as BlenderNeRF's are. They have no photos.
  std::vector<Frame> views_to_render;
  /// Whether the camera file tells nerfstudio not to turn the scene upright, which decides the
  /// frame of its camera paths.
  bool keeps_orientation = false;
};

/// Mends the poses of a camera file that follows another convention. The steps run in this order.
struct PoseCorrection {
  bool transpose = false;    ///< The rotations are transposed, and the positions are not affected.
  bool invert = false;       ///< The matrices are world to camera.
  bool opencv_axes = false;  ///< The cameras have y down, and look along +z.

  friend bool operator==(const PoseCorrection&, const PoseCorrection&) = default;
};

struct SceneOptions {
  int downscale = 1;
  /// Moves frames 0, N, 2N... of the usable training frames to the test split. 0 moves none.
  int holdout = 0;
  /// Keeps a frame without a photo if the file states its size: for cameras that are only rendered.
  bool photos_optional = false;
  OnProgress progress;
  /// Photos that would take more than this are downscaled further. 0 is most of the free memory.
  std::uint64_t max_photo_bytes = 0;
  MaskMeaning masks = MaskMeaning::kAuto;
  PoseCorrection poses;
  double depth_scale = 1;  ///< Multiplies the depth maps.
};

/// Whether `path` is a camera file, or a folder with one, in a format that `load_scene` reads. It
/// opens no photo, and a file that cannot be read is not one.
bool describes_cameras(const std::filesystem::path& path);

/// Opens a folder or a camera file. Throws `Error` if no usable frame remains.
Scene load_scene(const std::filesystem::path& path, const SceneOptions& options = {});

}  // namespace hashlight
