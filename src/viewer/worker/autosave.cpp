#include "viewer/worker/autosave.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "hashlight/files.h"

namespace hashlight::viewer {

Autosave::Autosave(const std::filesystem::path& folder, const std::string& model_name) {
  if (folder.empty()) return;
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y-%m-%d_%H-%M", localtime_r(&now, &local));
  // The process's number keeps two windows apart.
  file_ = unused_snapshot_path(folder / fmt::format("{}_{}_{}", model_name, date.data(), getpid()));
}

void Autosave::keep(Testbed& testbed, std::optional<double> interval) {
  const double now = testbed.stats().seconds;
  if (file_.empty() || !interval || now < saved_at_ + *interval) return;
  saved_at_ = now;  // First, so that a full disk is not tried at every step.
  check_snapshot_writable(file_);
  testbed.save_snapshot(file_);
  written_ = true;
}

void Autosave::forget(const Testbed& testbed) {
  saved_at_ = testbed.stats().seconds;
  std::error_code ignored;
  if (written_) std::filesystem::remove(file_, ignored);
  written_ = false;
}

}  // namespace hashlight::viewer
