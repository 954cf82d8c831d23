#include <fmt/format.h>

#include "viewer/panels/panels.h"
#include "viewer/panels/widgets.h"

namespace hashlight::viewer {
namespace {

/// Left out where the window is too narrow. Its width goes in steps, so that it does not push its
/// neighbours about with every digit.
void status_item(const std::string& text, const char* explanation) {
  ImGui::SameLine();
  const float start = std::ceil(ImGui::GetCursorPosX() / em(2) + 0.4F) * em(2);
  ImGui::SetCursorPosX(start);
  if (ImGui::CalcTextSize(text.c_str()).x > ImGui::GetContentRegionAvail().x) {
    return ImGui::Dummy({ImGui::GetWindowWidth(), 0});
  }
  ImGui::TextDisabled("%s", text.c_str());
  tooltip(explanation);
}

}  // namespace

void status_bar(const WorkerStatus& status) {
  if (status.training && status.question == Question::kNone && !status.job) {
    ImGui::TextColored(kAccentColor, "Training");
  } else {
    ImGui::TextUnformatted(status.job ? "Working" : status.model->can_train ? "Paused" : "Viewing");
  }
  if (!status.model->is_mesh()) {
    status_item(fmt::format("Step {}", status.stats.step), "Training steps so far.");
  }
  if (status.model->shows_splats) {
    status_item(fmt::format("{} splats", status.splats), "Also those outside the crop box.");
  }
  if (status.model->can_train)
    status_item(clock_text(status.stats.seconds), "Time spent training.");
  if (const auto& psnr = status.curves->held_out_psnr; !psnr.empty()) {
    status_item(fmt::format("Held out {:.1f} dB", psnr.back().value),
                "PSNR on the photos that training does not see. Higher is better.");
  }
  if (const ShownFrame& frame = status.frame; frame.width > 0) {
    const int samples = frame.samples_per_pixel;
    status_item(fmt::format("{} × {}{} in {:.1f} ms", frame.width, frame.height,
                            samples > 1 ? fmt::format(" × {}", samples) : "", 1e3 * frame.seconds),
                "The latest frame: its pixels, its samples a pixel, and what it took.");
  }
  const DeviceInfo& device = status.model->device;
  status_item(fmt::format("{:.0f} MiB", status.curves->memory_mib),
              device.backend == "cuda" ? "The most GPU memory in use." : "Memory in use.");
  status_item(device.name, device.reason.c_str());
}

}  // namespace hashlight::viewer
