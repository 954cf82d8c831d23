// The flags of screenshots and video, and of how they look.
#include <climits>

#include "cli/flags/flags.h"
#include "cli/flags/values.h"
#include "hashlight/path_tracer.h"
#include "session/defaults.h"

namespace hashlight {
namespace {

constexpr int kMaxSamples = 4096;

template <typename T>
void set_render(Options& options, T RenderOptions::*setting, T to) {
  options.careful_render.*setting = options.fast_render.*setting = to;
}

CLI::Option* render_setting(const Flags& flags, const char* name, float RenderOptions::*setting,
                            const std::string& help) {
  Options& options = flags.options;
  return flags.call<float>(name, "X", help,
                           [&options, setting](float to) { set_render(options, setting, to); });
}

std::string samples_help(std::string_view help, int usual) {
  return fmt::format("{} (default {}; for a mesh, {} on a GPU and {} on the CPU)", help, usual,
                     default_paths({"cuda"}), default_paths({"cpu"}));
}

void declare_screenshots(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Take screenshots");
  auto* folder = flags.path("--screenshot_dir", options.screenshot_dir,
                            "Write the held-out views here, or else one view");
  auto* cameras = flags.path("--screenshot_transforms", options.screenshot_transforms,
                             "Take the views from this camera file instead");
  cameras->needs(folder);
  flags
      .value("--screenshot_frames", "N...", options.screenshot_frames,
             "Only these of its frames, from 0")
      ->transform(between(0, 1e9))
      ->needs(cameras);
  flags.setting("--screenshot_format", "png|exr", options.screenshot_format, "Of the colour")
      ->check(one_of({"png", "exr"}))
      ->needs(folder);
  auto* depth = flags.flag("--screenshot_depth", options.screenshot_depth, "Also write depth");
  depth->needs(folder);
  flags.setting("--depth_format", "exr|png|npy", options.depth_format, "Of the depth")
      ->check(one_of({"exr", "png", "npy"}))
      ->needs(depth);
  flags.flag("--screenshot_normals", options.screenshot_normals, "Also write normals, as EXR")
      ->needs(folder);
  auto* snap = flags.flag("--snap_to_pixel_centers", options.snaps_to_pixel_centers,
                          "Keep --screenshot_spp's samples at the pixel's centre, where they are "
                          "without that flag");
  const auto take_samples = [&options, snap](int samples) {
    options.sets_screenshot_spp = true;
    options.careful_render.samples_per_pixel = samples;
    options.careful_render.snap_to_pixel_centers = snap->count() > 0;
  };
  flags
      .call<int>("--screenshot_spp", "N",
                 samples_help("Samples a pixel", kCarefulRender.samples_per_pixel), take_samples)
      ->transform(between(1, kMaxSamples));
}

void declare_video(const Flags& flags) {
  Options& options = flags.options;
  VideoOptions& video = options.video;
  flags.heading("Render a video");
  const auto film = [&options](const std::string& /*path*/) { options.films = true; };
  flags
      .path("--video_output", options.video_output,
            "Write an .mp4, .mov or .mkv file, or .png or .exr frames (default with a path: "
            "video.mp4, or the next free name)")
      ->each(film);
  flags
      .path("--video_camera_path", options.camera_path,
            "Film along this path (default: one that suits the capture)")
      ->each(film);
  flags
      .value("--video_fps", "X", options.video_fps,
             fmt::format("Frames a second (default: the path's, or {})", video.frames_per_second))
      ->transform(between(0.01, 1000));
  flags
      .value("--video_n_seconds", "S", video.seconds,
             "Play the path in this time (default: its own)")
      ->transform(between(0.001, 1e5));
  flags
      .value("--video_spp", "N", video.render.samples_per_pixel,
             samples_help("Samples a pixel", video.render.samples_per_pixel))
      ->each([&options](const std::string& /*text*/) { options.sets_video_spp = true; })
      ->transform(between(1, kMaxSamples));
  flags.setting("--video_shutter", "X", video.shutter, "Motion blur, as a share of a frame's time")
      ->each([&options](const std::string& /*text*/) { options.sets_shutter = true; })
      ->transform(between(0, 1));
  flags.setting("--video_crf", "N", video.crf, "0 is the best quality, 51 the smallest file")
      ->transform(between(0, 51));
  flags.flag("--video_camera_smoothing", video.smooth_camera, "Let the camera trail the path");
  const auto take_range = [&video](std::pair<int, int> range) {
    video.first_frame = std::max(range.first, 0);
    if (range.second >= 0) video.last_frame = range.second;
    if (video.first_frame <= video.last_frame.value_or(INT_MAX)) return;
    throw CLI::ValidationError("--video_render_range", "it is empty");
  };
  flags
      .call<std::pair<int, int>>("--video_render_range", "FIRST LAST",
                                 "Only these frames, from 0; -1 leaves an end open", take_range)
      ->transform(between(-1, 1e9));
}

void declare_framing(const Flags& flags) {
  Options& options = flags.options;
  const auto side = [&](const char* names, std::optional<int>& target, int in_video) {
    flags
        .value(names, "N", target,
               fmt::format("Of the window, screenshots and video (default: each photo's; for "
                           "video the path's, or {})",
                           in_video))
        ->transform(between(1, kMaxPictureSide));
  };
  side("--width,--screenshot_w", options.width, options.video.width);
  side("--height,--screenshot_h", options.height, options.video.height);
  flags.call<std::string>(
      "--background", "black|white|R,G,B", "Behind the scene, in sRGB from 0 to 1 (default black)",
      [&options](const std::string& text) {
        options.background =
            valid(parse_color(text), "--background", "black, white, or R,G,B from 0 to 1");
      });
  flags.flag("--transparent", options.transparent, "Keep alpha in screenshots and frames");
  flags.app.add_flag_callback(
      "--hide_sky", [&options] { set_render(options, &RenderOptions::sky, false); },
      "Leave out the sky");
}

void declare_look(const Flags& flags) {
  Options& options = flags.options;
  render_setting(flags, "--exposure", &RenderOptions::exposure,
                 with_default("Brighten by X stops", kCarefulRender.exposure))
      ->transform(between(-32, 32));
  flags.choice<ToneCurve>(
      "--tone_curve", {"none", "aces", "hable", "reinhard"}, "Tone mapping, for bright light",
      [&options](auto curve) { set_render(options, &RenderOptions::tone_curve, curve); });
  flags.choice<RenderMode>(
      "--render_mode",
      {"color", "depth", "normals", "positions", "opacity", "cost", "slice", "occupancy"},
      "What pictures show",
      [&options](auto mode) { set_render(options, &RenderOptions::mode, mode); });
  auto* focus = render_setting(flags, "--focus_distance", &RenderOptions::focus_distance,
                               "To the plane of focus, or the slice");
  focus->transform(between(1e-9, 1e12));
  render_setting(flags, "--aperture", &RenderOptions::aperture,
                 with_default("The lens's radius, for depth of field", kCarefulRender.aperture))
      ->transform(between(0, 1e12))
      ->needs(focus);
  render_setting(flags, "--min_transmittance", &RenderOptions::min_transmittance,
                 "Stop a ray once less light than this gets through (default, and the least: the "
                 "config's, which is 0.01 in both backends' presets)")
      ->transform(between(0, 0.99));
  render_setting(flags, "--render_step_scale", &RenderOptions::step_scale,
                 with_default("Multiply the step along rays; larger is faster and coarser",
                              kCarefulRender.step_scale))
      ->transform(between(0.1, 64));
}

void declare_lighting(const Flags& flags) {
  LightingOptions& lighting = flags.options.lighting;
  flags.heading("Light a mesh");
  const auto take_environment = [&lighting](const std::string& text) {
    if (text.find_first_not_of("0123456789.,+-eE ") != std::string::npos) {
      lighting.map = text;
    } else {
      lighting.radiance = valid(parse_radiance(text), "--environment", "a map, or R,G,B from 0 up");
    }
  };
  flags.call<std::string>("--environment", "PATH|R,G,B",
                          "An .hdr or .exr environment map, or uniform radiance (default 1,1,1)",
                          take_environment);
  flags.flag("--show_environment", lighting.show_environment, "Draw it behind the mesh");
  flags.value("--bounces", "N", lighting.bounces, "How often light may scatter (default 8)")
      ->transform(between(1, kMaxBounces));
}

}  // namespace

void declare_picture_flags(const Flags& flags) {
  declare_screenshots(flags);
  declare_video(flags);
  flags.heading("Change how pictures look");
  declare_framing(flags);
  declare_look(flags);
  declare_lighting(flags);
}

}  // namespace hashlight
