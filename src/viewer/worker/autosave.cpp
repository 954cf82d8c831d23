#include "viewer/worker/autosave.h"

#include <array>
#include <ctime>

#include "hashlight/files.h"
#include "session/saving.h"

namespace hashlight::viewer {

Autosave::Autosave(const std::filesystem::path& folder, const std::string& model_name) {
  if (folder.empty()) return;
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "_%Y-%m-%d_%H-%M", localtime_r(&now, &local));
  name_ = folder / (model_name + date.data());
}

void Autosave::keep(Testbed& testbed, std::optional<double> interval) {
  const double now = testbed.stats().seconds;
  if (name_.empty() || !interval || now < saved_at_ + *interval) return;
  saved_at_ = now;  // First, so that a full disk is not tried at every step.
  check_snapshot_writable(file_.empty() ? unused_snapshot_path(name_.string()) : file_);
  file_ = save_or_name_snapshot(testbed, file_, name_.string(), /*with_optimizer=*/true);
}

void Autosave::forget(const Testbed& testbed) {
  saved_at_ = testbed.stats().seconds;
  std::error_code ignored;
  if (!file_.empty()) std::filesystem::remove(file_, ignored);
  file_.clear();
}

}  // namespace hashlight::viewer
