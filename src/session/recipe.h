#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hashlight {

class OpenModel;

/// What a run started from, which is all that it takes to repeat it.
struct Recipe {
  std::vector<std::string> command;  ///< Empty if the run was not one of the command line.
  std::filesystem::path directory;   ///< Where its relative paths start.
  std::string config;                ///< As JSON; empty if the model has no field.
  std::uint64_t seed = 0;
  std::filesystem::path scene;  ///< Absolute; empty without one.
  int downscale = 1;            ///< Also what loading added, for lack of memory.
  std::vector<std::string> training_photos, held_out_photos;

  /// Call it before training, which changes the config when it goes back after a divergence or
  /// finds that the poses need refining. `arguments` are the command line's.
  static Recipe of(const OpenModel& model,
                   const std::optional<std::vector<std::string>>& arguments = std::nullopt);
};

}  // namespace hashlight
