// The flags that say what to open, and how to read a capture.
#include "cli/flags/flags.h"

namespace hashlight {
namespace {

void declare_files(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("");
  flags.app.add_option("FILE", options.files)->check(not_empty());
  flags.heading("Open");
  flags
      .call<std::string>("-s,--scene,--training_data", "PATH", "The same as FILE",
                         [&options](const std::string& path) { options.files.emplace_back(path); })
      ->check(not_empty());
  flags.path("--load_snapshot,--snapshot", options.snapshot, "A .hlight, .ingp or .msgpack file");
  flags.flag("--field_only", options.splats.field_only,
             "Open a snapshot's NeRF without its splats");
  flags.flag("--inspect", options.inspect, "Check the scene, print it as JSON and do nothing else");
  flags.app.add_option("--mode")
      ->description("The only mode; for instant-ngp's old commands")
      ->type_name("nerf")
      ->check(CLI::IsMember({"nerf"}, CLI::ignore_case).description(""));
}

void declare_capture(const Flags& flags) {
  SceneOptions& scene = flags.options.scene;
  CaptureOptions& capture = flags.options.capture;
  flags.heading("Read a capture");
  flags.setting("--downscale", "N", scene.downscale, "Shrink the photos N times")
      ->transform(between(1, 1024));
  flags
      .setting("--capture_frames", "N", capture.video_frames,
               "The most frames to take from a video")
      ->transform(between(3, 2000));
  flags.choice<Projection>("--capture_projection", {"auto", "ordinary", "360"},
                           "What pictures without cameras show",
                           [&capture](auto kind) { capture.projection = kind; });
  flags.choice<MaskMeaning>("--masks", {"auto", "object", "ignore"},
                            "Whether their black is empty space around an object, or is ignored",
                            [&scene](auto meaning) { scene.masks = meaning; });
  flags.setting("--sharpen", "X", capture.sharpen, "Sharpen the training photos; 1 is strong")
      ->transform(between(0, 100));
  flags.setting("--depth_scale", "X", scene.depth_scale, "Multiply the depth maps by X")
      ->transform(between(1e-9, 1e9));
  flags.flag("--transpose_rotations", scene.poses.transpose, "The poses' rotations are transposed");
  flags.flag("--invert_poses", scene.poses.invert, "The poses are world to camera");
  flags.flag("--opencv_axes", scene.poses.opencv_axes, "The cameras have y down and z forward");
}

/// instant-ngp's flags for what Hashlight does not do. They are refused by name, and not listed.
void declare_unsupported(const Flags& flags) {
  flags.heading("");
  for (const char* name : {"--vr", "--second_window"}) {
    flags.app.add_flag_callback(name, [name] {
      throw CLI::ValidationError(name, "Hashlight has no such feature; leave the flag out");
    });
  }
}

}  // namespace

void declare_opening_flags(const Flags& flags) {
  declare_files(flags);
  declare_capture(flags);
  declare_unsupported(flags);
}

}  // namespace hashlight
