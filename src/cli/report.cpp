#include "cli/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string_view>

#include "core/file.h"

namespace hashlight {
namespace {

using Json = nlohmann::ordered_json;

double each_repeat(double total, const Profile& profile) {
  return total / static_cast<double>(profile.repeats);
}

void print_batch(const BatchStats& batch) {
  fmt::print("last step: {} rays, {:.1f} samples a ray; {} evaluated, {} visible, {} trained\n",
             batch.rays, static_cast<double>(batch.samples_evaluated) / std::max(batch.rays, 1),
             batch.samples_evaluated, batch.samples_visible, batch.samples_trained);
}

void add_stages(Json& json, std::string_view unit, const Profile& profile) {
  if (profile.repeats == 0) return;
  for (const StageTime& stage : profile.stages) {
    json["stages"].push_back({{"name", stage.name},
                              {"per", unit},
                              {"calls", each_repeat(static_cast<double>(stage.calls), profile)},
                              {"milliseconds", each_repeat(1e3 * stage.seconds, profile)}});
  }
}

Json to_json(const Report& report) {
  const Evaluation& evaluation = report.evaluation;
  const auto if_scored = [&](double mean) {
    return evaluation.views.empty() ? Json() : Json(mean);
  };
  Json json{{"backend", report.device.backend},
            {"device", report.device.name},
            {"steps", report.training.step},
            {"load_seconds", report.load_seconds},
            {"startup_seconds", report.startup_seconds},
            {"train_seconds", report.training.seconds},
            {"psnr", if_scored(evaluation.mean.psnr)},
            {"ssim", if_scored(evaluation.mean.ssim)},
            {"views", Json::array()},
            {"peak_device_mib", report.peak_device_mib}};
  for (const auto& [name, score] : evaluation.views) {
    json["views"].push_back({{"name", name}, {"psnr", score.psnr}, {"ssim", score.ssim}});
  }
  if (report.frame) {
    json["frame"] = {{"milliseconds", 1e3 * report.frame->time.seconds},
                     {"samples_per_ray", report.frame->time.samples_per_ray},
                     {"psnr", report.frame->psnr}};
  }
  add_stages(json, "step", report.step_profile);
  add_stages(json, "frame", report.frame_profile);
  return json;
}

}  // namespace

void print_profile(std::string_view unit, const Profile& profile) {
  if (profile.repeats == 0) return;
  double total = 0;
  for (const StageTime& stage : profile.stages) total += stage.seconds;
  fmt::print("\n{:<28}{:>8}{:>12}{:>8}\n", fmt::format("stages of a {}", unit), "calls", "ms",
             "share");
  for (const StageTime& stage : profile.stages) {
    fmt::print("  {:<26}{:>8.2f}{:>12.4f}{:>7.1f}%\n", stage.name,
               each_repeat(static_cast<double>(stage.calls), profile),
               each_repeat(1e3 * stage.seconds, profile), 100 * stage.seconds / total);
  }
  fmt::print("  {:<26}{:>20.4f}\n", "all", each_repeat(1e3 * total, profile));
}

void print_report(const Report& report) {
  if (report.training.seconds > 0) {
    fmt::print("trained to step {} in {:.2f} s\n", report.training.step, report.training.seconds);
  }
  if (const auto& [views, mean] = report.evaluation; !views.empty()) {
    fmt::print("PSNR {:.2f} dB, SSIM {:.4f} on {} held-out views\n", mean.psnr, mean.ssim,
               views.size());
  }
  if (report.frame) {
    fmt::print("frame of {}x{}: {:.3f} ms, {:.1f} samples a ray, PSNR {:.2f} dB\n",
               FrameTime::kWidth, FrameTime::kHeight, 1e3 * report.frame->time.seconds,
               report.frame->time.samples_per_ray, report.frame->psnr);
  }
  print_profile("step", report.step_profile);
  if (report.step_profile.repeats > 0) print_batch(report.training.batch);
  print_profile("frame", report.frame_profile);
}

void write_report(const std::filesystem::path& file, const Report& report) {
  // File names need not be UTF-8, which JSON is.
  const std::string text =
      to_json(report).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  write_file_atomically(file, text);
}

}  // namespace hashlight
