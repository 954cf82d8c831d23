#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashlight/evaluation.h"
#include "session/recipe.h"

namespace hashlight {

/// Where the time of a number of steps, or of frames, went.
struct Profile {
  std::vector<StageTime> stages;
  std::int64_t repeats = 0;
};

struct FrameReport {
  FrameTime time;
  std::optional<double> psnr;  ///< Held out, under the settings that were timed.
};

/// All that a run measured, and what it started from.
struct Report {
  std::optional<Recipe> recipe;
  DeviceInfo device;
  double load_seconds = 0;
  double startup_seconds = 0;
  TrainingStats training;
  Evaluation evaluation;
  int views_trained_on = 0;       ///< Meant as held out, and left out of `evaluation`.
  bool held_out_verified = true;  ///< See `HeldOutViews::verified`.
  std::optional<FrameReport> frame;
  Profile step_profile, frame_profile;
  double peak_device_mib = 0;
};

/// A table for people. `unit` is what was repeated.
std::string profile_table(std::string_view unit, const Profile& profile);

/// For programs, as JSON.
void write_report(const std::filesystem::path& file, const Report& report);

}  // namespace hashlight
