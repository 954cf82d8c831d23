#include "hashlight/video.h"

#include <algorithm>
#include <cmath>

#include "core/background_writes.h"
#include "core/fail.h"
#include "core/file.h"
#include "core/json_node.h"
#include "core/names.h"
#include "core/subprocess.h"
#include "hashlight/view_files.h"
#include "image/pixels.h"
#include "video/checks.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr double kMaxFrames = 1e7;

/// ffmpeg's name for the container that `output` asks for; empty for a file a frame.
std::string container_of(const fs::path& output) {
  const std::string extension = extension_of(output);
  if (extension == ".png" || extension == ".exr") return "";
  if (extension == ".mp4" || extension == ".mov") return extension.substr(1);
  if (extension == ".mkv") return "matroska";
  fail("{}: cannot write this kind of video; end the name in .mp4, .mov, .mkv, .png or .exr",
       output.string());
}

/// The camera and the settings of each frame.
class Shoot {
 public:
  Shoot(const CameraPath& path, const VideoOptions& options)
      : path_(path), options_(options), frames_(count_frames(path, options)) {
    check_camera_path(path);
    if (options.first_frame < 0 || options.first_frame > last_frame()) {
      fail("there is no frame to render: the video has frames 0 to {}; choose another range",
           frames_ - 1);
    }
  }

  int count() const { return last_frame() - options_.first_frame + 1; }

  /// Calls `take(number, picture)` for each frame that is asked for.
  void film(Renderable& model, const std::function<void(int, Picture)>& take) const {
    Keyframe start = on_path(0);
    for (int frame = 0; frame <= last_frame(); ++frame) {
      if (const int done = frame - options_.first_frame; done >= 0) {
        if (options_.progress) options_.progress("rendering frames", 1.0 * done / count());
        take(frame, render(model, start, advanced(start, frame, options_.shutter).pose));
      }
      start = advanced(start, frame, 1);
    }
  }

 private:
  int last_frame() const { return std::min(options_.last_frame.value_or(frames_), frames_ - 1); }

  Keyframe on_path(double frame) const {
    return path_.at(path_.keys.front().time + path_.seconds() * frame / frames_);
  }

  /// Where the camera is a `share` of a frame after `now`, which is the start of `frame`.
  Keyframe advanced(Keyframe now, int frame, double share) const {
    Keyframe target = on_path(frame + share);
    if (!options_.smooth_camera) return target;
    constexpr double kLagAfterASecond = 0.02;
    now.time = 0;
    target.time = 1;
    const CameraPath chase{.keys = {now, target}, .curve = PathCurve::kStraight};
    return chase.at(1 - std::pow(kLagAfterASecond, share / options_.frames_per_second));
  }

  Picture render(Renderable& model, const Keyframe& key, const Pose& at_closing) const {
    Camera camera = camera_of(key, options_.width, options_.height, path_.lens);
    RenderOptions settings = options_.render;
    // With one sample, blur would only be noise.
    if (options_.shutter > 0 && settings.samples_per_pixel > 1 && !jumps()) {
      camera.motion = {at_closing, {.open = 1}};
    }
    if (has_aperture_) {
      settings.aperture = static_cast<float>(key.aperture);
      settings.focus_distance = static_cast<float>(key.focus_distance);
    }
    return model.render(camera, settings);
  }

  bool jumps() const { return path_.curve == PathCurve::kJumps && !options_.smooth_camera; }

  const CameraPath& path_;
  const VideoOptions& options_;
  int frames_;
  bool has_aperture_ =
      std::ranges::any_of(path_.keys, [](const Keyframe& key) { return key.aperture > 0; });
};

void write_frame_files(Renderable& model, const Shoot& shoot, const fs::path& output,
                       const VideoOptions& options) {
  const auto background = options.transparent ? std::nullopt : std::optional(options.background);
  BackgroundWrites writes(1);
  shoot.film(model, [&](int frame, Picture picture) {
    writes.start(save_picture, frame_file(output, frame), std::move(picture), background);
  });
  writes.finish();
}

Command encoder(const fs::path& file, const std::string& container, const VideoOptions& options) {
  Command command{.program = "ffmpeg"};
  const auto add = [&](std::initializer_list<std::string> words) {
    command.arguments.insert(command.arguments.end(), words);
  };
  // Without -xerror, ffmpeg 4.4 and 5.1 report success when their last write fails.
  add({"-loglevel", "error", "-xerror", "-y"});
  add({"-f", "rawvideo", "-pixel_format", "rgb0"});
  add({"-video_size", fmt::format("{}x{}", options.width, options.height)});
  add({"-framerate", fmt::format("{:.6f}", options.frames_per_second), "-i", "pipe:0"});
  // Players expect BT.709 and halved chroma. The transfer curve is sRGB's. Older versions of ffmpeg
  // take these tags from the options, and newer ones from the frames.
  add({"-vf",
       "scale=out_color_matrix=bt709,format=yuv420p,"
       "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"});
  add({"-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1"});
  add({"-c:v", "libx264", "-crf", std::to_string(options.crf), "-f", container});
  if (container != "matroska") add({"-movflags", "+faststart"});
  add({ffmpeg_file(file)});
  return command;
}

void write_video_file(Renderable& model, const Shoot& shoot, const fs::path& output,
                      const VideoOptions& options) {
  produce_file_atomically(output, [&](const fs::path& partial) {
    Subprocess ffmpeg(encoder(partial, container_of(output), options));
    shoot.film(model, [&](int /*frame*/, const Picture& picture) {
      with_source(output.string(), [&] { ffmpeg.write(rgba_bytes(picture, options.background)); });
    });
    if (options.progress) options.progress("finishing the video", 1);
    with_source(output.string(), [&] { ffmpeg.finish(); });
  });
}

}  // namespace

int count_frames(const CameraPath& path, const VideoOptions& options) {
  const double frames = options.seconds.value_or(path.seconds()) * options.frames_per_second;
  return frames >= 1 ? static_cast<int>(std::lround(std::min(frames, kMaxFrames))) : 1;
}

fs::path frame_file(const fs::path& output, int frame) {
  if (!container_of(output).empty()) return output;
  std::string name = output.stem().string();
  const auto named = [&] { return output.parent_path() / (name + output.extension().string()); };
  for (auto at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 1);
    if (end == std::string::npos || name[end] != 'd' || end > at + 3) continue;
    const int digits = std::stoi('0' + name.substr(at + 1, end - at - 1));
    name.replace(at, end + 1 - at, fmt::format("{:0{}}", frame, std::max(digits, 1)));
    return named();
  }
  name += fmt::format("_{:04}", frame);
  return named();
}

void check_video_writable(const fs::path& output, const VideoOptions& options) {
  if (!(options.frames_per_second > 0)) {
    fail("{}: cannot have {} frames a second; choose more", output.string(),
         options.frames_per_second);
  }
  if (!container_of(output).empty()) {
    if (options.width % 2 != 0 || options.height % 2 != 0) {
      fail("{}: H.264 cannot hold {}x{} pixels; make the width and the height even",
           output.string(), options.width, options.height);
    }
    with_source(output.string(), [] { find_program("ffmpeg"); });
  }
  check_writable(frame_file(output, options.first_frame));
}

int render_video(Renderable& model, const CameraPath& path, const fs::path& output,
                 const VideoOptions& options) {
  check_video_writable(output, options);
  const Shoot shoot = with_source(output.string(), [&] { return Shoot(path, options); });
  container_of(output).empty() ? write_frame_files(model, shoot, output, options)
                               : write_video_file(model, shoot, output, options);
  return shoot.count();
}

}  // namespace hashlight
