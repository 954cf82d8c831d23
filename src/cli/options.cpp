#include "cli/options.h"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <climits>

#include "camera/world_frame.h"
#include "cli/flag_values.h"
#include "hashlight/path_tracer.h"

namespace hashlight {
namespace {

/// Accepts a number in [low, high]. CLI11's own range lets NaN through. Drops leading zeros,
/// which CLI11 would take for octal.
CLI::Validator between(double low, double high) {
  const auto check = [=](std::string& text) {
    while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') text.erase(0, 1);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && value >= low && value <= high) return std::string();
    return fmt::format("\"{}\" is not a number from {} to {}", text, low, high);
  };
  return {check, ""};
}

/// An empty path, as from an unset shell variable, would otherwise read as an absent flag.
CLI::Validator not_empty() {
  return {[](const std::string& text) { return text.empty() ? "the value is empty" : ""; }, ""};
}

/// Declares the flags, a heading at a time, each bound to its place in `Options`.
class Flags {
 public:
  Flags(CLI::App& app, Options& options) : app_(app), options_(options) {
    declare_opening();
    declare_training();
    declare_real_captures();
    declare_window();
    declare_results();
    declare_frame();
    declare_screenshots();
    declare_video();
    declare_exports();
    declare_splats();
    declare_browser();
    declare_rendering();
    declare_look();
    declare_lighting();
    declare_unsupported();
  }

 private:
  void declare_opening() {
    app_.add_option("FILE", options_.files,
                    "A scene, photos, a video, a snapshot, a network config or a camera path")
        ->type_name("")
        ->check(not_empty());
    heading("Opening");
    call<std::string>("-s,--scene,--training_data", "PATH", "The same as FILE",
                      [this](const std::string& path) { options_.files.emplace_back(path); })
        ->check(not_empty());
    path("--load_snapshot,--snapshot", options_.snapshot, "A .hlight, .ingp or .msgpack file");
    value("-n,-c,--network,--config", "NAME", options_.setup.network, "A preset or a config file");
    value("--set", "BLOCK.KEY=VALUE", options_.setup.overrides, "Change the config; repeatable")
        ->allow_extra_args(false);
    value("--downscale", "N", options_.scene.downscale, "Shrink the photos N times")
        ->transform(between(1, 1024));
    value("--holdout", "N", options_.scene.holdout, "Leave out every Nth photo, to evaluate on")
        ->transform(between(2, 1e9) | CLI::IsMember({"0"}).description(""));
    choice<MaskMeaning>("--masks", {"auto", "object", "ignore"},
                        "Whether their black is empty space around an object, or ignored",
                        [this](auto meaning) { options_.scene.masks = meaning; });
    PoseCorrection& poses = options_.scene.poses;
    app_.add_flag("--transpose_rotations", poses.transpose, "The poses' rotations are transposed");
    app_.add_flag("--invert_poses", poses.invert, "The poses are world to camera");
    app_.add_flag("--opencv_axes", poses.opencv_axes, "The cameras have y down and z forward");
    value("--depth_scale", "X", options_.scene.depth_scale, "Multiply the depth maps by X")
        ->transform(between(1e-9, 1e9));
    value("--capture_frames", "N", options_.capture.video_frames, "The most to take from a video")
        ->transform(between(3, 2000));
    choice<Projection>("--capture_projection", {"auto", "ordinary", "360"},
                       "What pictures without cameras show",
                       [this](auto kind) { options_.capture.projection = kind; });
    value("--sharpen", "X", options_.capture.sharpen, "Sharpen the training photos; 1 is strong")
        ->transform(between(0, 100));
    app_.add_flag("--inspect", options_.inspect, "Print the scene as JSON and do nothing else");
    app_.add_option("--mode")
        ->description("The only mode; for instant-ngp's old commands")
        ->type_name("nerf")
        ->check(CLI::IsMember({"nerf"}, CLI::ignore_case).description(""));
  }

  void declare_training() {
    heading("Training");
    choice<BackendChoice>("--backend", {"auto", "cuda", "cpu"}, "What trains and renders",
                          [this](auto backend) { options_.setup.backend = backend; });
    value("--device", "N", options_.gpu, "The GPU to use, from 0")->transform(between(0, 1e6));
    value("--max_device_mib", "N", options_.setup.max_device_mib, "The most GPU memory to use")
        ->transform(between(1, 1e9));
    auto* steps = value("--n_steps", "N", options_.budget.steps, "Train for N steps");
    auto* seconds = value("--seconds", "S", options_.budget.seconds, "Train for S seconds");
    steps->transform(between(0, 1e9));
    seconds->transform(between(0, 1e9));
    value("--seed", "N", options_.setup.seed, "Seed the initial weights and the choice of rays");
    value("--near_distance", "X", options_.near_distance, "Learn little this near the cameras")
        ->transform(between(0, 1e3));
    app_.add_flag_callback(
        "--nerf_compatibility",
        [this] {
          set_training("random_background", false);
          set_training("distortion", 0);
        },
        "Train over black, on the plain loss");
    auto* train = toggle("--train", options_.train, true, "Train a snapshot as the window opens");
    toggle("--no-train", options_.train, false, "Do not train, or open the window paused")
        ->excludes(train, steps, seconds);
  }

  void declare_real_captures() {
    heading("Imperfect captures");
    const auto refine = [this](const std::string& key, const char* help) {
      app_.add_flag_function(
          "--" + key, [this, key](std::int64_t count) { set_training(key, count > 0); }, help);
    };
    refine("refine_poses", "Correct where each photo was taken");
    refine("refine_lens", "Correct focal length and distortion");
    refine("refine_exposure", "Correct each photo's exposure and white balance");
    refine("refine_appearance", "Give each photo a look of its own, for changing light");

    const auto step = [this](const char* names, const char* key, const char* help) {
      call<int>(names, "N", help, [this, key](int number) {
        set_training(key, number);
      })->transform(between(0, 1e9));
    };
    step("--rfl_warmup_steps,--rflrelax_begin_step", "surface_from", "Start the surface loss here");
    step("--rflrelax_end_step", "surface_until", "End it here");
    choice<int>("--train_mode", {"nerf", "rfl", "rflrelax"},
                "Never, always or for a while, teach surfaces", [this](int mode) {
                  constexpr int kFrom[] = {0, 1000, 15000}, kUntil[] = {0, 1'000'000'000, 30000};
                  set_training("surface_from", kFrom[mode]);
                  set_training("surface_until", kUntil[mode]);
                });
  }

  void declare_window() {
    heading("Window");
    auto* gui = toggle("--gui", options_.gui, true, "Open the window, or fail without a display");
    toggle("--no-gui", options_.gui, false, "Run without the window")->excludes(gui);
    value("--width,--screenshot_w", "N", options_.width, "Of the window, screenshots and video")
        ->transform(between(1, kMaxPictureSide));
    value("--height,--screenshot_h", "N", options_.height, "Of the window, screenshots and video")
        ->transform(between(1, kMaxPictureSide));
  }

  void declare_results() {
    heading("Results");
    path("--save_snapshot", options_.save_snapshot, "Save as .hlight, .ingp or .msgpack");
    value("--checkpoint_every", "S", options_.checkpoint_every, "Also save every S seconds")
        ->transform(between(0.001, 1e9));
    app_.add_flag("--no_optimizer_state", options_.no_optimizer_state, "Save a smaller snapshot");
    app_.add_flag("--compact_snapshot", options_.compact_snapshot,
                  "Save a small, lossy snapshot, for sharing");
    path("--save_cameras", options_.save_cameras,
         "Write the refined cameras: JSON, .tum, or FOLDER/ for COLMAP");
    path("--test_transforms", options_.test_transforms, "Evaluate on this camera file's photos");
    path("--report", options_.report, "Write times and scores as JSON");
    app_.add_flag("--time_frames", options_.time_frames, "Time 1920x1080 frames");
    app_.add_flag("--profile", options_.profile, "Time each stage; slows training");
  }

  void declare_frame() {
    heading("The frame of all that is written");
    app_.add_flag("--level", options_.level, "Put the ground at z = 0, with +z up");
    value("--scale", "X", options_.scale, "Multiply the dataset's lengths by X")
        ->transform(between(kLeastWorldScale, kMostWorldScale));
  }

  void declare_screenshots() {
    heading("Screenshots");
    auto* folder = path("--screenshot_dir", options_.screenshot_dir, "Write the views here");
    auto* cameras = path("--screenshot_transforms", options_.screenshot_transforms,
                         "Take the screenshots from this camera file's frames");
    cameras->needs(folder);
    value("--screenshot_frames", "N", options_.screenshot_frames, "Only these frames, from 0")
        ->transform(between(0, 1e9))
        ->needs(cameras);
    value("--screenshot_format", "png|exr", options_.screenshot_format, "Default png")
        ->check(CLI::IsMember({"png", "exr"}).description(""))
        ->needs(folder);
    app_.add_flag("--screenshot_depth", options_.screenshot_depth, "Also write depth")
        ->needs(folder);
    value("--depth_format", "exr|png|npy", options_.depth_format, "Of that depth; default exr")
        ->check(CLI::IsMember({"exr", "png", "npy"}).description(""))
        ->needs("--screenshot_depth");
    app_.add_flag("--screenshot_normals", options_.screenshot_normals, "Also write normals as EXR")
        ->needs(folder);
  }

  void declare_video() {
    VideoOptions& video = options_.video;
    heading("Video");
    const auto film = [this](const std::string& /*path*/) { options_.films = true; };
    path("--video_camera_path", options_.camera_path, "Film along this path")->each(film);
    path("--video_output", options_.video_output, "An .mp4, or .png or .exr frames; no path orbits")
        ->each(film);
    value("--video_fps", "X", options_.video_fps, "Frames a second")
        ->transform(between(0.01, 1000));
    value("--video_n_seconds", "S", video.seconds, "Play the path in this time")
        ->transform(between(0.001, 1e5));
    call<int>("--video_spp", "N", "Samples a pixel", [this](int samples) {
      options_.sets_video_spp = true;
      options_.video.render.samples_per_pixel = samples;
    })->transform(between(1, 4096));
    value("--video_shutter", "X", video.shutter, "Motion blur, as a share of a frame")
        ->each([this](const std::string& /*text*/) { options_.sets_shutter = true; })
        ->transform(between(0, 1));
    value("--video_crf", "N", video.crf, "0 is the best quality, 51 the smallest file")
        ->transform(between(0, 51));
    app_.add_flag("--video_camera_smoothing", video.smooth_camera, "Let the camera trail the path");
    call<std::pair<int, int>>("--video_render_range", "FIRST LAST", "Only these frames; -1 is open",
                              [&video](std::pair<int, int> range) {
                                video.first_frame = std::max(range.first, 0);
                                if (range.second >= 0) video.last_frame = range.second;
                                if (video.first_frame <= video.last_frame.value_or(INT_MAX)) return;
                                throw CLI::ValidationError("--video_render_range", "it is empty");
                              })
        ->transform(between(-1, 1e9));
  }

  void declare_exports() {
    ExportOptions& exports = options_.exports;
    SurfaceOptions& surface = exports.mesh.surface;
    heading("Export");
    app_.add_flag("--remove_floaters", options_.remove_floaters, "Erase them after training");
    auto* mesh = path("--save_mesh", exports.mesh_file, "Write a mesh: .glb, .obj, .ply or .stl");
    auto* asset = path("--save_asset", exports.asset_file, "Write a mesh that can be relit: .glb");
    auto* points = path("--save_points", exports.points_file, "Write points: .ply, .glb or .obj");
    auto* volume = path("--save_volume", exports.volume_file, "Write density: .nrrd, .raw or .png");
    value("--marching_cubes_res", "N", surface.resolution, "Cells along the longest side")
        ->transform(between(kMinResolution, kMaxMeshResolution));
    value("--marching_cubes_density_thresh", "X", surface.density_threshold,
          "Use this level of log density, not fused depth")
        ->transform(between(-kMaxDensityThreshold, kMaxDensityThreshold));
    value("--mesh_views", "N", surface.views, "The most views to fuse")
        ->transform(between(1, kMaxViews));
    value("--mesh_smoothing", "N", surface.smoothing, "Passes of smoothing")
        ->transform(between(0, kMaxSmoothing));
    value("--min_fragment", "X", surface.min_fragment, "Drop pieces under this share of the faces")
        ->transform(between(0, 1));
    const auto needs_surface = [mesh, asset, points](const std::string& /*value*/) {
      const bool is_idle = mesh->empty() && asset->empty() && points->empty();
      return is_idle ? "it needs --save_mesh, --save_asset or --save_points" : "";
    };
    app_.add_flag("--isolate", surface.isolate, "Keep only what the cameras circle")
        ->check([this, needs_surface](const std::string& value) {
          const bool is_idle = *needs_surface(value) != 0 && app_.count("--save_splats") == 0;
          return is_idle ? "it needs --save_mesh, --save_asset, --save_points or --save_splats"
                         : "";
        });
    app_.add_flag("--watertight", surface.watertight, "Close the holes and the underside")
        ->check(needs_surface)
        ->excludes("--marching_cubes_density_thresh");
    const auto needs_mesh = [mesh, asset](const std::string& /*value*/) {
      return mesh->empty() && asset->empty() ? "it needs --save_mesh or --save_asset" : "";
    };
    value("--max_faces", "N", exports.mesh.max_faces, "Simplify to this many; 0 keeps all")
        ->transform(between(0, 1e9))
        ->check(needs_mesh);
    value("--texture_size", "N", exports.mesh.texture_size, "Texels a side; 0 gives vertex colours")
        ->transform(between(kMinTextureSize, kMaxTextureSize) |
                    CLI::IsMember({"0"}).description(""))
        ->check(needs_mesh);
    value("--asset_steps", "N", exports.asset_budget.steps, "Steps that fit the asset's materials")
        ->transform(between(1, 1e6))
        ->needs(asset);
    value("--max_points", "N", exports.max_points, "Thin out to this many; 0 keeps all")
        ->transform(between(0, 1e9))
        ->needs(points);
    value("--volume_res", "N", exports.volume_resolution, "Samples along the longest side")
        ->transform(between(kMinResolution, kMaxVolumeResolution))
        ->needs(volume);
  }

  void declare_splats() {
    SplatOptions& splats = options_.splats;
    heading("Gaussian splats");
    auto* file = path("--save_splats", splats.file, "Write splats: .ply, .splat, .spz or .glb")
                     ->excludes("--save_asset");
    value("--splat_seconds", "S", splats.seconds, "The splats' part of the training time")
        ->transform(between(0, 1e9));
    value("--max_splats", "N", splats.max_splats, "The most splats to train and to write")
        ->transform(between(1, kMaxSplats));
    choice<SplatFrame>("--splat_frame", {"upright", "dataset"}, "The axes of the file",
                       [&splats](auto frame) { splats.frame = frame; });
    app_.get_option("--splat_frame")->needs(file);
    choice<SplatStart>("--splat_start", {"field", "points"}, "Where the splats start",
                       [&splats](auto start) { splats.start = start; });
    app_.get_option("--splat_start")->needs(file)->needs("--no-gui");
    app_.add_flag("--field_only", splats.field_only, "Open a snapshot's field without its splats");
  }

  void declare_browser() {
    heading("In a browser");
    auto* page = path("--save_page", options_.splats.page, "Write one web page with the splats");
    value("--page_title", "TEXT", options_.splats.page_title, "By default, the model's name")
        ->needs(page);
    auto* serve = value("--serve", "[PORT]", options_.serve.port, "Add a live view; 0 is any port");
    serve->transform(between(0, 65535));
    value("--serve_host", "ADDRESS", options_.serve.host, "Listen there, and not on loopback")
        ->needs(serve);
  }

  void declare_rendering() {
    heading("Rendering");
    call<std::string>(
        "--background", "black|white|R,G,B", "Behind the scene", [this](const std::string& text) {
          options_.background =
              valid(parse_color(text), "--background", "black, white, or R,G,B from 0 to 1");
        });
    app_.add_flag("--transparent", options_.transparent, "Keep alpha in screenshots and frames");
    app_.add_flag_callback(
        "--hide_sky", [this] { set_render(&RenderOptions::sky, false); }, "Leave out the sky");
    call<std::string>(
        "--crop", "X0,Y0,Z0,X1,Y1,Z1|none", "Show only this box", [this](const std::string& text) {
          options_.sets_crop = true;
          if (text == "none") return;
          options_.crop =
              valid(parse_box(text), "--crop", "the lowest corner, then the highest; or none");
        });
    auto* snap = app_.add_flag("--snap_to_pixel_centers", options_.snaps_to_pixel_centers,
                               "Send all through the centre");
    call<int>("--screenshot_spp", "N", "Samples spread over a pixel", [this, snap](int samples) {
      options_.sets_screenshot_spp = true;
      options_.careful_render.samples_per_pixel = samples;
      options_.careful_render.snap_to_pixel_centers = snap->count() > 0;
    })->transform(between(1, 4096));
    render_setting("--min_transmittance", &RenderOptions::min_transmittance,
                   "Stop a ray once less light than this gets through")
        ->transform(between(0, 0.99));
    render_setting("--render_step_scale", &RenderOptions::step_scale,
                   "Multiply the step along rays")
        ->transform(between(0.1, 64));
  }

  void declare_look() {
    render_setting("--exposure", &RenderOptions::exposure, "Brighten by X stops")
        ->transform(between(-32, 32));
    choice<ToneCurve>("--tone_curve", {"none", "aces", "hable", "reinhard"}, "For bright light",
                      [this](auto curve) { set_render(&RenderOptions::tone_curve, curve); });
    choice<RenderMode>(
        "--render_mode",
        {"color", "depth", "normals", "positions", "opacity", "cost", "slice", "occupancy"},
        "What pictures show", [this](auto mode) { set_render(&RenderOptions::mode, mode); });
    auto* focus = render_setting("--focus_distance", &RenderOptions::focus_distance,
                                 "To the plane of focus, or the slice");
    focus->transform(between(1e-9, 1e12));
    render_setting("--aperture", &RenderOptions::aperture, "The lens's radius")
        ->transform(between(0, 1e12))
        ->needs(focus);
  }

  void declare_lighting() {
    LightingOptions& lighting = options_.lighting;
    heading("Lighting a mesh");
    call<std::string>("--environment", "F|R,G,B", "An .hdr or .exr map, or uniform radiance",
                      [&lighting](const std::string& text) {
                        if (text.find_first_not_of("0123456789.,+-eE ") != std::string::npos) {
                          lighting.map = text;
                        } else {
                          lighting.radiance = valid(parse_radiance(text), "--environment",
                                                    "a map, or R,G,B from 0 up");
                        }
                      });
    app_.add_flag("--show_environment", lighting.show_environment, "Draw it behind the mesh");
    value("--bounces", "N", lighting.bounces, "How often light may scatter")
        ->transform(between(1, kMaxBounces));
  }

  /// instant-ngp's flags for what Hashlight does not do. They are refused by name, and not listed.
  void declare_unsupported() {
    heading("");
    for (const char* name : {"--vr", "--second_window"}) {
      app_.add_flag_callback(name, [name] {
        throw CLI::ValidationError(name, "Hashlight has no such feature; leave the flag out");
      });
    }
  }

  template <typename T>
  static T valid(const std::optional<T>& parsed, const char* name, const std::string& wanted) {
    if (!parsed) throw CLI::ValidationError(name, "give " + wanted);
    return *parsed;
  }

  /// `words` are in the order of the enumeration.
  template <typename Enum>
  void choice(const char* name, const std::vector<std::string>& words, const char* help,
              const std::function<void(Enum)>& take) {
    const std::string placeholder = fmt::format("{}", fmt::join(words, "|"));
    call<std::string>(name, placeholder.c_str(), help, [=](const std::string& word) {
      take(static_cast<Enum>(std::ranges::find(words, word) - words.begin()));
    })->check(CLI::IsMember(words).description(""));
  }

  /// Flags that are declared earlier have the last word, and --set is the first.
  template <typename T>
  void set_training(const std::string& key, T to) {
    std::vector<std::string>& overrides = options_.setup.overrides;
    overrides.insert(overrides.begin(), fmt::format("training.{}={}", key, to));
  }

  template <typename T>
  void set_render(T RenderOptions::*setting, T to) {
    options_.careful_render.*setting = options_.fast_render.*setting = to;
  }

  void heading(const std::string& title) { app_.option_defaults()->group(title); }

  template <typename T>
  CLI::Option* value(const char* names, const char* placeholder, T& target, const char* help) {
    return app_.add_option(names, target, help)->type_name(placeholder)->check(not_empty());
  }

  template <typename T>
  CLI::Option* call(const char* names, const char* placeholder, const char* help,
                    const std::function<void(const T&)>& take) {
    return app_.add_option_function<T>(names, take, help)->type_name(placeholder);
  }

  CLI::Option* path(const char* names, std::filesystem::path& target, const char* help) {
    return value(names, "PATH", target, help);
  }

  CLI::Option* toggle(const char* name, std::optional<bool>& target, bool state, const char* help) {
    return app_.add_flag_callback(
        name, [&target, state] { target = state; }, help);
  }

  CLI::Option* render_setting(const char* name, float RenderOptions::*setting, const char* help) {
    return call<float>(name, "X", help,
                       [this, setting](float number) { set_render(setting, number); });
  }

  CLI::App& app_;
  Options& options_;
};

/// Spells a flag as it was declared, whichever of `-` and `_` joined its words.
void respell(std::string& argument, const CLI::App& app) {
  const auto same_letter = [](char a, char b) {
    return (a == '-' ? '_' : a) == (b == '-' ? '_' : b);
  };
  if (!argument.starts_with("--")) return;
  const std::string typed = argument.substr(2, argument.find('=') - 2);
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      if (std::ranges::equal(typed, name, same_letter)) argument.replace(2, name.size(), name);
    }
  }
}

/// Gives --serve its usual port unless a number follows, so that a file may follow instead.
void complete_serve(std::vector<std::string>& arguments) {
  const auto serve = std::ranges::find(arguments, "--serve");
  if (serve >= std::ranges::find(arguments, "--")) return;
  if (serve + 1 == arguments.end() ||
      serve[1].find_first_not_of("-0123456789") != std::string::npos) {
    *serve += fmt::format("={}", ServeOptions::kUsualPort);
  }
}

void check_splat_flags(const Options& options) {
  const SplatOptions& splats = options.splats;
  if (splats.any()) return;
  if (splats.seconds) throw CLI::RequiresError("--splat_seconds", "--save_splats or --save_page");
  if (splats.max_splats > 0 && !options.serve.port) {
    throw CLI::RequiresError("--max_splats", "--save_splats, --save_page or --serve");
  }
}

/// Whoever names a GPU does not want the CPU in its place.
void settle_backend(Options& options) {
  if (!options.gpu) return;
  if (options.setup.backend == BackendChoice::kCpu) {
    throw CLI::ValidationError("--device", "it chooses a GPU, which --backend cpu does not use");
  }
  options.setup.backend = BackendChoice::kCuda;
}

}  // namespace

std::optional<Options> parse_command_line(std::vector<std::string> arguments) {
  CLI::App app("Trains a neural radiance field from photos or a video, and shows it.", "hashlight");
  app.set_version_flag("-v,--version", "hashlight " HASHLIGHT_VERSION);
  app.footer("With no scene or snapshot it opens the demo scene. In flags, - and _ are the same.");
  app.get_formatter()->column_width(42);
  Options options;
  const Flags flags(app, options);

  std::for_each(arguments.begin(), std::ranges::find(arguments, "--"),
                [&](std::string& argument) { respell(argument, app); });
  complete_serve(arguments);
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  try {
    app.parse(arguments);
    check_splat_flags(options);
    settle_backend(options);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see hashlight --help", error.what()));
  }
  return options;
}

}  // namespace hashlight
