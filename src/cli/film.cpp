#include "cli/film.h"

#include <algorithm>
#include <cmath>

#include "camera/lens.h"
#include "cli/console.h"
#include "core/fail.h"
#include "core/file.h"
#include "hashlight/files.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

/// Once around the middle of the crop box or the model, from the home view.
CameraPath orbit_of(const Testbed& testbed) {
  const auto& [intrinsics, pose, motion] = testbed.home_view();
  Keyframe start{.pose = pose};
  if (!sees_sideways(intrinsics.lens) && intrinsics.lens.model != LensModel::kOrthographic) {
    start.field_of_view = field_of_view(intrinsics);
  }
  return orbit_path(start, testbed.crop().value_or(testbed.bounds()).center, testbed.framing().up);
}

/// Flags come first, then what the path's file states, then the defaults.
VideoOptions video_options(const Options& options, const CameraPath& path) {
  VideoOptions video = options.video;
  if (path.width > 0 && path.height > 0) {
    video.width = path.width;
    video.height = path.height;
  }
  const double aspect = 1.0 * video.width / video.height;
  const auto even = [](double side) { return 2 * std::max(1, static_cast<int>(side / 2 + 0.5)); };
  video.width =
      options.width.value_or(options.height ? even(*options.height * aspect) : video.width);
  video.height =
      options.height.value_or(options.width ? even(*options.width / aspect) : video.height);
  if (path.frames_per_second > 0) video.frames_per_second = path.frames_per_second;
  video.frames_per_second = options.video_fps.value_or(video.frames_per_second);

  video.render = options.careful_render;
  video.render.samples_per_pixel = options.video.render.samples_per_pixel;
  video.render.snap_to_pixel_centers = video.render.samples_per_pixel == 1;
  video.background = options.background;
  video.transparent = options.transparent;
  return video;
}

std::filesystem::path unused_video_path() { return unused_path("video", ".mp4"); }

}  // namespace

Film::Film(const Options& options, const Testbed& testbed, const Scene* scene,
           const SourceFiles& sources)
    : path_(options.camera_path.empty()
                ? orbit_of(testbed)
                : load_camera_path(options.camera_path, testbed.framing(), scene)),
      is_named_(!options.video_output.empty()),
      output_(is_named_ ? options.video_output : unused_video_path()),
      video_(video_options(options, path_)) {
  check_video_writable(output_, video_);
  const int frames = count_frames(path_, video_);
  if (video_.first_frame >= frames) {
    fail("--video_render_range: the video has only frames 0 to {}", frames - 1);
  }
  for (int frame = 0; frame < frames; ++frame) {
    sources.keep_from(frame_file(output_, frame), "--video_output");
  }
}

void Film::render(Testbed& testbed) {
  const InterruptGuard guard;
  Progress progress("filming");
  video_.progress = progress.listener();
  int frames = 0;
  const auto write = [&](const std::filesystem::path& file) {
    frames = render_video(testbed, path_, file, video_);
  };
  if (is_named_) {
    write(output_);
  } else {
    output_ = produce_new_file(unused_video_path, write);
  }
  progress.wipe();
  fmt::print("wrote {} frames to {}\n", frames, output_.string());
}

}  // namespace hashlight
