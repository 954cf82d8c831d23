#include <fmt/format.h>

#include <charconv>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

struct NumberSetting {
  const char* key;
  const char* label;
  Range<double> range;
  const char* format;
  const char* explanation;
};

// clang-format off
constexpr NumberSetting kNumberSettings[] = {
    {"optimizer.learning_rate", "Learning rate", {1e-4, 0.1, true}, "%.4f",
     "Higher learns faster at first; lower settles on finer detail."},
    {"training.batch_size", "Batch size", {1024, 1 << 21, true}, "%.0f",
     "Samples a step. Larger steps are steadier, and take longer."},
    {"training.distortion", "Distortion loss", {0, 0.1, true}, "%.4f",
     "Its weight. It gathers fog into surfaces."},
    {"training.near_distance", "Near distance", {0, 2}, "%.2f",
     "Learn less right in front of the cameras, which prevents floaters."},
    {"marching.step_scale", "Step size", {0.25, 16, true}, "%.2f",
     "The spacing of samples along a ray. Longer is faster, and misses thin things."}};
// clang-format on

constexpr Choice<std::string_view> kLosses[] = {
    {"L2", "L2", "The squared error, which PSNR measures."},
    {"L1", "L1", "Forgives things that moved between photos."},
    {"Huber", "Huber", "L2 for small errors and L1 for large ones."},
    {"MAPE", "MAPE", "The error relative to the brightness."},
    {"SMAPE", "SMAPE", "The same, but symmetric."},
    {"LogL1", "Log L1", "Forgives large errors most."},
    {"RelativeL2", "Relative L2", "For photos of high dynamic range."}};

void change_setting(Controls& controls, const char* key, std::string value) {
  controls.work.send(command::Configure{fmt::format("{}={}", key, value)});
  controls.config[key] = std::move(value);
}

double number_in(const std::string& text) {
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// It takes effect when it is let go.
void number_setting(Controls& controls, const NumberSetting& setting) {
  std::string& text = controls.config[setting.key];
  double value = number_in(text);
  if (slider(setting.label, value, setting.range, setting.format, setting.explanation)) {
    text = fmt::format("{}", value);
  }
  if (ImGui::IsItemDeactivatedAfterEdit()) change_setting(controls, setting.key, text);
}

void switch_setting(Controls& controls, const char* key, const char* label,
                    const char* explanation) {
  if (bool on = controls.config[key] == "true"; checkbox(label, on, explanation)) {
    change_setting(controls, key, on ? "true" : "false");
  }
}

void surface_loss_setting(Controls& controls) {
  const auto step = static_cast<double>(controls.work.status().stats.step);
  bool on = number_in(controls.config["training.surface_until"]) > step;
  if (!checkbox("Surface loss", on,
                "Teaches each sample to match its pixel alone, which makes surfaces thin. It "
                "begins at step 1000 at the earliest.")) {
    return;
  }
  if (on) change_setting(controls, "training.surface_from", "1000");
  change_setting(controls, "training.surface_until", on ? "1000000000" : "0");
}

}  // namespace

void refinement_settings(Controls& controls) {
  hint("Training can also learn what is wrong with the photos.");
  switch_setting(
      controls, "training.refine_poses", "Poses",
      "Correct where each photo was taken. It sharpens a model that is blurred all over.");
  switch_setting(controls, "training.refine_lens", "Intrinsics",
                 "Correct the focal length and the distortion.");
  switch_setting(controls, "training.refine_exposure", "Exposure",
                 "Correct each photo's brightness and white balance.");
  // It needs a network with more inputs.
  if (bool on = controls.config["training.refine_appearance"] == "true"; checkbox(
          "Appearance embeddings", on,
          "For light that changed between photos. Turning this on starts the training over.")) {
    on ? controls.work.send(command::Restart{.changes = {"training.refine_appearance=true"}})
       : change_setting(controls, "training.refine_appearance", "false");
  }
  action_button(controls, "export.cameras", "Export cameras…", column(0, 2),
                "Write the refined cameras as a transforms.json or a TUM trajectory.");
  action_button(controls, "export.colmap", "As COLMAP…", column(1, 2),
                "Write them as a COLMAP model, for other trainers.");
}

void training_settings(Controls& controls) {
  for (const NumberSetting& setting : kNumberSettings) number_setting(controls, setting);
  if (controls.work.model().has_depth) {
    number_setting(controls, {"training.depth_weight",
                              "Depth weight",
                              {0, 100, true},
                              "%.2f",
                              "How closely surfaces must follow the capture's depth maps."});
  }
  std::string_view loss = controls.config["loss.otype"];
  if (drop_down("Loss", loss, kLosses, "How a pixel's error is weighed.")) {
    change_setting(controls, "loss.otype", std::string(loss));
  }
  switch_setting(controls, "training.random_background", "Random background",
                 "Trains against changing colours, so that transparency is learnt too.");
  surface_loss_setting(controls);
}

}  // namespace hashlight::viewer
