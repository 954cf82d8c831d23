// The flags that train a model, watch it, save it and score it.
#include "cli/flags/flags.h"
#include "session/defaults.h"
#include "session/session.h"
#include "web/site.h"

namespace hashlight {
namespace {

/// Flags that are declared earlier have the last word, and --set is the first.
template <typename T>
void set_training(Options& options, const std::string& key, T to) {
  std::vector<std::string>& overrides = options.setup.overrides;
  overrides.insert(overrides.begin(), fmt::format("training.{}={}", key, to));
}

void declare_budget_and_config(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Train");
  auto* seconds = flags.value(
      "--seconds", "S", options.budget.seconds,
      fmt::format("Train for S seconds (default without the window: {} on a GPU and {} on the CPU, "
                  "or {} and {} with splats; a snapshot does not train)",
                  default_training_seconds({"cuda"}), default_training_seconds({"cpu"}),
                  default_splat_seconds({"cuda"}), default_splat_seconds({"cpu"})));
  auto* steps = flags.value("--n_steps", "N", options.budget.steps,
                            "Train for N steps; with --seconds, whichever ends first");
  seconds->transform(between(0, 1e9));
  steps->transform(between(0, 1e9));
  auto* train =
      flags.toggle("--train", options.train, true, "Train a snapshot as the window opens");
  flags.toggle("--no-train", options.train, false, "Do not train, or open the window paused")
      ->excludes(train, steps, seconds);
  flags.value("-n,-c,--network,--config", "NAME", options.setup.network,
              "A config file, or the preset base, fast, quality, gpu or cpu (default: the "
              "backend's preset, fitted to the capture)");
  flags.value("--set", "BLOCK.KEY=VALUE", options.setup.overrides, "Change the config; repeatable")
      ->allow_extra_args(false);
  flags.setting("--seed", "N", options.setup.seed,
                "Seed the initial weights and the choice of rays");
  flags
      .value("--near_distance", "X", options.near_distance,
             "Learn little this near the cameras, in the model's units (default: in proportion to "
             "their distance from the subject)")
      ->transform(between(0, 1e3));
  flags.app.add_flag_callback(
      "--nerf_compatibility",
      [&options] {
        set_training(options, "random_background", false);
        set_training(options, "distortion", 0);
      },
      "Train over black, and without the distortion loss");
}

void declare_processor(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Choose the processor");
  flags.choice<BackendChoice>("--backend", {"auto", "cuda", "cpu"},
                              "What trains and renders; auto prefers a GPU",
                              [&options](auto backend) { options.setup.backend = backend; });
  flags.value("--device", "N", options.gpu, "The GPU to use; implies --backend cuda (default 0)")
      ->transform(between(0, 1e6));
  flags
      .value("--max_device_mib", "N", options.setup.max_device_mib,
             "The most GPU memory to use (default: all that is free)")
      ->transform(between(1, 1e9));
}

void declare_refinement(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Correct an imperfect capture");
  const auto refine = [&](const std::string& key, const char* help) {
    flags.app.add_flag_function(
        "--" + key, [&options, key](std::int64_t count) { set_training(options, key, count > 0); },
        help);
  };
  refine("refine_poses",
         "Optimize the camera poses (default: on a GPU if they need it; =false turns that off)");
  refine("refine_lens", "Optimize focal length and distortion");
  refine(
      "refine_exposure",
      "Optimize each photo's exposure and white balance (default: on a GPU, unless the object is "
      "cut out; =false turns that off)");
  refine("refine_appearance", "Learn an appearance embedding for each photo, for changing light");

  const auto step = [&](const char* names, const char* key, const char* help) {
    flags.call<int>(names, "N", help, [&options, key](int to) { set_training(options, key, to); })
        ->each([&options](const std::string& /*text*/) { options.moves_surface_loss = true; })
        ->transform(between(0, 1e9));
  };
  step("--rfl_warmup_steps,--rflrelax_begin_step", "surface_from",
       "The step at which --train_mode's surface loss starts");
  step("--rflrelax_end_step", "surface_until", "The step at which it ends");
  flags.choice<int>("--train_mode", {"nerf", "rfl", "rflrelax"},
                    "Use the surface loss never, from step 1000, or from step 15000 to 30000",
                    [&options](int mode) {
                      constexpr int kFrom[] = {0, 1000, 15000};
                      constexpr int kUntil[] = {0, 1'000'000'000, 30000};
                      set_training(options, "surface_from", kFrom[mode]);
                      set_training(options, "surface_until", kUntil[mode]);
                    });
}

void declare_watching(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Watch");
  auto* gui = flags.toggle("--gui", options.gui, true,
                           "Open the window, or fail (default: open it if there is a display)");
  flags.toggle("--no-gui", options.gui, false, "Run without the window")->excludes(gui);
  auto* serve = flags.value(
      "--serve", "[PORT]", options.serve.port,
      with_default("Add a live view for a browser; 0 is any free port", web::Site::kUsualPort));
  serve->transform(between(0, 65535));
  flags.setting("--serve_host", "ADDRESS", options.serve.host, "Where it listens")->needs(serve);
}

void declare_saving(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Save the model");
  flags.path("--save_snapshot", options.save_snapshot,
             "Save as .hlight, .ingp or .msgpack (default after training without the window: "
             "NAME.hlight, or the next free name)");
  flags
      .value("--checkpoint_every", "S", options.checkpoint_every,
             "Without the window, also save every S seconds")
      ->transform(between(0.001, 1e9));
  flags.flag("--no_optimizer_state", options.no_optimizer_state,
             "Leave out Adam's moments, for a smaller snapshot");
  flags.flag("--compact_snapshot", options.compact_snapshot,
             "Save a small, lossy snapshot, for sharing");
  flags.path("--save_cameras", options.save_cameras,
             "Write the refined cameras: JSON, .tum, or FOLDER/ for COLMAP");
}

void declare_scoring(const Flags& flags) {
  Options& options = flags.options;
  flags.heading("Score and measure");
  flags
      .value("--holdout", "N", options.scene.holdout,
             "Leave out every Nth photo, for PSNR and SSIM (default: the scene's own test split, "
             "if it has one)")
      ->transform(between(2, 1e9) | one_of({"0"}));
  flags.path("--test_transforms", options.test_transforms, "Score on this camera file's photos");
  flags.path("--report", options.report,
             "Write scores, times and all that repeats the run, as JSON");
  flags.flag("--time_frames", options.time_frames, "Time 1920x1080 frames");
  flags.flag("--profile", options.profile, "Time each stage; slows training");
}

}  // namespace

void declare_training_flags(const Flags& flags) {
  declare_budget_and_config(flags);
  declare_processor(flags);
  declare_refinement(flags);
  declare_watching(flags);
  declare_saving(flags);
  declare_scoring(flags);
}

}  // namespace hashlight
