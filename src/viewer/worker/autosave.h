#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "hashlight/testbed.h"

namespace hashlight::viewer {

/// A copy of one model's unsaved training. It is removed once the user has saved or given up the
/// model, so one that is found later stems from a crash.
class Autosave {
 public:
  /// With an empty `folder` nothing is kept.
  Autosave(const std::filesystem::path& folder, const std::string& model_name);

  /// Saves, if `interval` seconds of training have passed since the last save.
  void keep(Testbed& testbed, std::optional<double> interval);
  /// Removes the copy, and starts the interval anew.
  void forget(const Testbed& testbed);

 private:
  std::filesystem::path name_;  ///< Without a number or an extension.
  std::filesystem::path file_;  ///< Empty until it is written.
  double saved_at_ = 0;
};

}  // namespace hashlight::viewer
