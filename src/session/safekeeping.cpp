#include "session/safekeeping.h"

#include <array>
#include <ctime>

#include "core/fail.h"
#include "core/file.h"
#include "core/user_folder.h"
#include "hashlight/files.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

std::string date_suffix() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "_%Y-%m-%d_%H-%M", localtime_r(&now, &local));
  return date.data();
}

/// Empty if there is no folder for temporary files.
fs::path temporary_name(const std::string& name) {
  std::error_code missing;
  const fs::path folder = fs::temp_directory_path(missing);
  return missing ? fs::path() : folder / name;
}

}  // namespace

fs::path autosave_folder() {
  const fs::path folder = user_folder("XDG_STATE_HOME", ".local/state");
  return folder.empty() ? folder : folder / "autosave";
}

fs::path save_or_name_snapshot(const OpenModel& model, const fs::path& file,
                               const std::string& name, bool with_optimizer, bool compact) {
  const auto write = [&](const fs::path& to) { model.save_snapshot(to, with_optimizer, compact); };
  if (file.empty()) return produce_new_file([&] { return unused_snapshot_path(name); }, write);
  write(file);
  return file;
}

Safekeeping::Safekeeping(std::string model_name, const fs::path& autosave_folder)
    : name_(std::move(model_name)) {
  if (!autosave_folder.empty()) autosave_name_ = autosave_folder / (name_ + date_suffix());
}

void Safekeeping::changed(double training_seconds) {
  unsaved_ = at_risk_ = true;
  seconds_since_save_ += training_seconds;
}

void Safekeeping::settled() {
  unsaved_ = at_risk_ = false;
  seconds_since_save_ = 0;
  std::error_code ignored;
  if (!copy_.empty()) fs::remove(copy_, ignored);
  copy_.clear();
}

bool Safekeeping::is_due(double interval) {
  if (seconds_since_save_ < interval) return false;
  seconds_since_save_ = 0;
  return true;
}

void Safekeeping::autosave(const OpenModel& model) {
  if (autosave_name_.empty()) return;
  check_writable(copy_.empty() ? autosave_name_ : copy_);  // This sweeps away what a crash left.
  copy_ = save_or_name_snapshot(model, copy_, autosave_name_.string(), /*with_optimizer=*/true);
}

fs::path Safekeeping::copy_anywhere(const OpenModel& model) {
  return copy_to_first_of(model, {autosave_name_, name_, temporary_name(name_)});
}

fs::path Safekeeping::rescue(const OpenModel& model, bool in_sight) {
  fs::path file = in_sight ? copy_to_first_of(model, {name_, autosave_name_, temporary_name(name_)})
                           : copy_anywhere(model);
  at_risk_ = false;
  return file;
}

/// The last copy goes only once the new one is whole. A snapshot without optimizer state is a third
/// of the size, and may fit where no other does.
fs::path Safekeeping::copy_to_first_of(const OpenModel& model,
                                       std::initializer_list<fs::path> names) {
  std::string problem;
  for (const bool with_optimizer : {true, false}) {
    for (const fs::path& name : names) {
      if (name.empty()) continue;
      try {
        const fs::path file = save_or_name_snapshot(model, {}, name.string(), with_optimizer);
        std::error_code ignored;
        if (!copy_.empty() && copy_ != file) fs::remove(copy_, ignored);
        return copy_ = file;
      } catch (const std::exception& error) {
        problem = explain(error);
      }
    }
  }
  fail("no folder would take the model, the last for this reason: {}", problem);
}

}  // namespace hashlight
