// Getting a model's unsaved work onto a disk, whatever else fails.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "session/open_model.h"

namespace hashlight {

/// Where copies of unsaved work are kept, after the XDG Base Directory Specification. It is empty
/// for a user without a home.
std::filesystem::path autosave_folder();

/// Saves a snapshot as `file`, or if that is empty under an unused name that starts with `name`.
/// Returns the file.
std::filesystem::path save_or_name_snapshot(const OpenModel& model,
                                            const std::filesystem::path& file,
                                            const std::string& name, bool with_optimizer,
                                            bool compact = false);

/// Knows whether one model has unsaved work, and keeps a spare copy of that. The copy is removed
/// once the model is saved or given up, so one that is found later stems from a run that ended
/// badly.
class Safekeeping {
 public:
  Safekeeping(std::string model_name, const std::filesystem::path& autosave_folder);

  /// The user has not saved the latest change.
  bool unsaved() const { return unsaved_; }
  /// Nor has it been rescued.
  bool at_risk() const { return at_risk_; }

  void changed(double training_seconds = 0);
  /// The model has been saved, or the user has given it up.
  void settled();
  /// Returns true once for each `interval` seconds of training, so a full disk is not tried at
  /// every step.
  bool is_due(double interval);

  /// Writes the spare copy into the autosave folder, if there is one.
  void autosave(const OpenModel& model);
  /// Writes the spare copy wherever there is room, and returns it. Throws if there is none.
  std::filesystem::path copy_anywhere(const OpenModel& model);
  /// Like `copy_anywhere`, for work that the user will be sent to. With `in_sight` it prefers the
  /// working folder.
  std::filesystem::path rescue(const OpenModel& model, bool in_sight);

 private:
  std::filesystem::path copy_to_first_of(const OpenModel& model,
                                         std::initializer_list<std::filesystem::path> names);

  std::string name_;
  std::filesystem::path
      autosave_name_;           ///< Without a number or an extension; empty without a folder.
  std::filesystem::path copy_;  ///< Empty until it is written.
  bool unsaved_ = false, at_risk_ = false;
  double seconds_since_save_ = 0;
};

}  // namespace hashlight
