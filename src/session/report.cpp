#include "session/report.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <string_view>

#include "core/file.h"

namespace hashlight {
namespace {

using Json = nlohmann::ordered_json;

double each_repeat(double total, const Profile& profile) {
  return total / static_cast<double>(profile.repeats);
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

void add_recipe(Json& json, const Recipe& recipe) {
  json["command"] = recipe.command.empty() ? Json() : Json(recipe.command);
  json["directory"] = recipe.directory.string();
  json["seed"] = recipe.seed;
  json["scene"] = recipe.scene.empty() ? Json() : Json(recipe.scene.string());
  json["downscale"] = recipe.downscale;
  json["config"] = recipe.config.empty() ? Json() : Json::parse(recipe.config);
  json["split"] = {{"train", recipe.training_photos}, {"held_out", recipe.held_out_photos}};
}

Json to_json(const Report& report) {
  const Evaluation& evaluation = report.evaluation;
  const auto if_scored = [&](double mean) {
    return evaluation.views.empty() ? Json() : Json(mean);
  };
  Json json{{"version", HASHLIGHT_VERSION},
            {"backend", report.device.backend},
            {"device", report.device.name},
            {"steps", report.training.step},
            {"load_seconds", report.load_seconds},
            {"startup_seconds", report.startup_seconds},
            {"train_seconds", report.training.seconds},
            {"psnr", if_scored(evaluation.mean.psnr)},
            {"ssim", if_scored(evaluation.mean.ssim)},
            {"views", Json::array()},
            {"views_trained_on", report.views_trained_on},
            {"held_out_verified", report.held_out_verified},
            {"peak_device_mib", report.peak_device_mib}};
  for (const auto& [name, score] : evaluation.views) {
    json["views"].push_back({{"name", name}, {"psnr", score.psnr}, {"ssim", score.ssim}});
  }
  if (report.frame) {
    json["frame"] = {{"milliseconds", 1e3 * report.frame->time.seconds},
                     {"samples_per_ray", report.frame->time.samples_per_ray},
                     {"psnr", report.frame->psnr ? Json(*report.frame->psnr) : Json()}};
  }
  add_stages(json, "step", report.step_profile);
  add_stages(json, "frame", report.frame_profile);
  if (report.recipe) add_recipe(json, *report.recipe);
  return json;
}

}  // namespace

std::string profile_table(std::string_view unit, const Profile& profile) {
  double total = 0;
  for (const StageTime& stage : profile.stages) total += stage.seconds;
  std::string table = fmt::format("\n{:<28}{:>8}{:>12}{:>8}\n", fmt::format("stages of a {}", unit),
                                  "calls", "ms", "share");
  for (const StageTime& stage : profile.stages) {
    table += fmt::format("  {:<26}{:>8.2f}{:>12.4f}{:>7.1f}%\n", stage.name,
                         each_repeat(static_cast<double>(stage.calls), profile),
                         each_repeat(1e3 * stage.seconds, profile), 100 * stage.seconds / total);
  }
  return table + fmt::format("  {:<26}{:>20.4f}", "all", each_repeat(1e3 * total, profile));
}

void write_report(const std::filesystem::path& file, const Report& report) {
  // File names need not be UTF-8, which JSON is.
  const std::string text =
      to_json(report).dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
  write_file_atomically(file, text);
}

}  // namespace hashlight
