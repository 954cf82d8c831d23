#include <fmt/core.h>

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
    {"training.distortion", "Compactness", {0, 0.1, true}, "%.4f",
     "The distortion loss, which gathers fog into surfaces."},
    {"training.near_distance", "Near distance", {0, 2}, "%.2f",
     "Learn less right in front of the cameras, which prevents floaters."},
    {"marching.step_scale", "Ray step", {0.25, 16, true}, "%.2f",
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

/// It takes effect when it is let go.
void number_setting(Controls& controls, const NumberSetting& setting) {
  std::string& text = controls.config[setting.key];
  double value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  if (slider(setting.label, value, setting.range, setting.format, setting.explanation)) {
    text = fmt::format("{}", value);
  }
  if (ImGui::IsItemDeactivatedAfterEdit()) change_setting(controls, setting.key, text);
}

}  // namespace

void training_settings(Controls& controls) {
  for (const NumberSetting& setting : kNumberSettings) number_setting(controls, setting);
  std::string_view loss = controls.config["loss.otype"];
  if (drop_down("Loss", loss, kLosses, "How a pixel's error is weighed.")) {
    change_setting(controls, "loss.otype", std::string(loss));
  }
  bool random = controls.config["training.random_background"] == "true";
  if (checkbox("Random background", random,
               "Trains against changing colours, so that transparency is learnt too.")) {
    change_setting(controls, "training.random_background", random ? "true" : "false");
  }
}

}  // namespace hashlight::viewer
