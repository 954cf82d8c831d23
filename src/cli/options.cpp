#include "cli/options.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <sstream>

namespace hashlight {
namespace {

constexpr int kMaxPictureSide = 16384;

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

Vec3 parse_background(const std::string& text) {
  if (text == "black") return {0, 0, 0};
  if (text == "white") return {1, 1, 1};
  std::istringstream stream(text);
  Vec3 color;
  char first = 0, second = 0;
  stream >> color.x >> first >> color.y >> second >> color.z;
  if (!stream || !stream.eof() || first != ',' || second != ',' ||
      std::min({color.x, color.y, color.z}) < 0 || std::max({color.x, color.y, color.z}) > 1) {
    throw CLI::ValidationError("--background", "give black, white, or R,G,B from 0 to 1");
  }
  return color;
}

/// Declares the flags, a heading at a time, each bound to its place in `Options`.
class Flags {
 public:
  Flags(CLI::App& app, Options& options) : app_(app), options_(options) {
    declare_opening();
    declare_training();
    declare_window();
    declare_results();
    declare_rendering();
  }

 private:
  void declare_opening() {
    app_.add_option("FILE", options_.files,
                    "A scene (folder or camera file), a snapshot or a network config")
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
    app_.add_flag("--inspect", options_.inspect, "Print the scene as JSON and do nothing else");
    app_.add_option("--mode")
        ->description("The only mode; for instant-ngp's old commands")
        ->type_name("nerf")
        ->check(CLI::IsMember({"nerf"}, CLI::ignore_case).description(""));
  }

  void declare_training() {
    static const std::map<std::string, BackendChoice> backends{{"auto", BackendChoice::kAuto},
                                                               {"cuda", BackendChoice::kCuda},
                                                               {"cpu", BackendChoice::kCpu}};
    heading("Training");
    call<std::string>(
        "--backend", "auto|cuda|cpu", "What trains and renders",
        [this](const std::string& name) { options_.setup.backend = backends.at(name); })
        ->check(CLI::IsMember({"auto", "cuda", "cpu"}).description(""));
    auto* steps = value("--n_steps", "N", options_.budget.steps, "Train for N steps");
    auto* seconds = value("--seconds", "S", options_.budget.seconds, "Train for S seconds");
    steps->transform(between(0, 1e9));
    seconds->transform(between(0, 1e9));
    value("--seed", "N", options_.setup.seed, "Seed the initial weights and the choice of rays");
    auto* train = toggle("--train", options_.train, true, "Train a snapshot as the window opens");
    toggle("--no-train", options_.train, false, "Do not train, or open the window paused")
        ->excludes(train, steps, seconds);
  }

  void declare_window() {
    heading("Window");
    auto* gui = toggle("--gui", options_.gui, true, "Open the window, or fail without a display");
    toggle("--no-gui", options_.gui, false, "Run without the window")->excludes(gui);
    value("--width,--screenshot_w", "N", options_.width, "Of the window and of screenshots")
        ->transform(between(1, kMaxPictureSide));
    value("--height,--screenshot_h", "N", options_.height, "Of the window and of screenshots")
        ->transform(between(1, kMaxPictureSide));
  }

  void declare_results() {
    heading("Results");
    path("--save_snapshot", options_.save_snapshot, "Save the model as this .hlight file");
    app_.add_flag("--no_optimizer_state", options_.no_optimizer_state, "Save a smaller snapshot");
    path("--test_transforms", options_.test_transforms, "Evaluate on this camera file's photos");
    auto* folder = path("--screenshot_dir", options_.screenshot_dir, "Write the views here as PNG");
    auto* cameras = path("--screenshot_transforms", options_.screenshot_transforms,
                         "Take the screenshots from this camera file's frames");
    cameras->needs(folder);
    value("--screenshot_frames", "N", options_.screenshot_frames, "Only these frames, from 0")
        ->transform(between(0, 1e9))
        ->needs(cameras);
    path("--report", options_.report, "Write times and scores as JSON");
    app_.add_flag("--time_frames", options_.time_frames, "Time 1920x1080 frames");
    app_.add_flag("--profile", options_.profile, "Time each stage; slows training");
  }

  void declare_rendering() {
    heading("Rendering");
    call<std::string>(
        "--background", "black|white|R,G,B", "Behind the scene",
        [this](const std::string& text) { options_.background = parse_background(text); });
    auto* snap =
        app_.add_flag("--snap_to_pixel_centers")->description("Send all through the centre");
    call<int>("--screenshot_spp", "N", "Samples spread over a pixel", [this, snap](int samples) {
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
    return call<float>(name, "X", help, [this, setting](float number) {
      options_.careful_render.*setting = options_.fast_render.*setting = number;
    });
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

}  // namespace

std::optional<Options> parse_command_line(std::vector<std::string> arguments) {
  CLI::App app("Trains a neural radiance field from posed photos, and shows it.", "hashlight");
  app.set_version_flag("-v,--version", "hashlight " HASHLIGHT_VERSION);
  app.footer("With no scene or snapshot it opens the demo scene. In flags, - and _ are the same.");
  app.get_formatter()->column_width(42);
  Options options;
  const Flags flags(app, options);

  std::for_each(arguments.begin(), std::ranges::find(arguments, "--"),
                [&](std::string& argument) { respell(argument, app); });
  std::ranges::reverse(arguments);  // CLI11 takes them from the back.
  try {
    app.parse(arguments);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; see hashlight --help", error.what()));
  }
  return options;
}

}  // namespace hashlight
