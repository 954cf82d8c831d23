#include <fmt/core.h>

#include <cmath>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight {

void training_panel(Controls& controls) {
  const WorkerStatus& status = controls.status();
  section("Training");
  if (status.model.can_train) {
    if (wide_button(status.training ? "Stop training###train" : "Start training###train")) {
      controls.toggle_training();
    }
    tooltip("Shortcut: T");
  } else {
    hint("To train this snapshot further, drop it together with its scene.");
  }
  if (status.stats.progress > 0) thin_progress_bar(static_cast<float>(status.stats.progress));

  fact("Step", fmt::format("{}", status.stats.step));
  if (status.smooth_loss <= 0) return;
  const auto seconds = static_cast<int>(status.stats.seconds);
  fact("Time", fmt::format("{}:{:02}", seconds / 60, seconds % 60));
  fact("Fit to the photos", fmt::format("{:.1f} dB", -10 * std::log10(status.smooth_loss)));
  tooltip("PSNR of the latest training rays. Higher is better.");
}

}  // namespace hashlight
