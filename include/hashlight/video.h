// Filming a model along a camera path.
#pragma once

#include <filesystem>
#include <optional>

#include "hashlight/camera_path.h"
#include "hashlight/evaluation.h"

namespace hashlight {

struct VideoOptions {
  int width = 1920, height = 1080;
  double frames_per_second = 60;
  std::optional<double> seconds;  ///< Plays the path in this time rather than in its own.
  /// Only these frames, counted from 0, both included.
  int first_frame = 0;
  std::optional<int> last_frame;

  /// Keys that have an aperture override its aperture and focus.
  RenderOptions render{.samples_per_pixel = 8, .snap_to_pixel_centers = false};
  /// The share of each frame's time that the shutter is open. Blur takes several samples a pixel.
  float shutter = 0.5F;
  bool smooth_camera = false;  ///< The camera trails the path, which rounds off jolts.
  Vec3 background;
  bool transparent = false;  ///< Frames keep their alpha instead. A video file has none.
  int crf = 18;              ///< H.264's rate factor: 0 is lossless, 51 is the smallest file.
  OnProgress progress;
};

/// The frames of the whole video, whichever of them are rendered; at least 1.
int count_frames(const CameraPath& path, const VideoOptions& options);

/// The file of one frame, for an `output` that ends in .png or .exr; else `output` itself. The
/// number replaces a `%04d` in the name, or else follows it: out.png gives out_0000.png.
std::filesystem::path frame_file(const std::filesystem::path& output, int frame);

/// Throws now if `render_video` could not write `output` later, as when ffmpeg is missing.
void check_video_writable(const std::filesystem::path& output, const VideoOptions& options);

/// Writes by extension: .mp4, .mov or .mkv is H.264 through ffmpeg, and appears only once it is
/// whole; .png or .exr is a file a frame. Returns the number of frames written.
int render_video(Renderable& model, const CameraPath& path, const std::filesystem::path& output,
                 const VideoOptions& options);

}  // namespace hashlight
