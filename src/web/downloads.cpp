#include "web/downloads.h"

#include <cctype>
#include <cstdlib>

#include "core/fail.h"
#include "core/folders.h"

namespace hashlight::web {
namespace {

/// For a header's parameter, after RFC 8187.
std::string percent_encoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char byte : text) {
    const bool is_plain = byte < 0x80 && (std::isalnum(byte) != 0 || byte == '.' || byte == '-');
    encoded += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

}  // namespace

live::command::Run Downloads::prepare(
    const std::string& name, const std::function<Job(const std::filesystem::path&)>& job_for) {
  const std::scoped_lock lock(mutex_);
  if (describe().is_pending) fail("another download is still being written; wait for it");
  remove_folder();
  std::string folder = std::filesystem::temp_directory_path() / "hashlight-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) fail("{}: cannot be made; set TMPDIR", folder);
  file_ = std::filesystem::path(folder) / name;
  ++number_;
  live::command::Run run{.job = job_for(file_),
                         .reply = std::make_shared<std::promise<job::Answer>>()};
  written_ = run.reply->get_future();
  return run;
}

Downloads::Latest Downloads::latest() const {
  const std::scoped_lock lock(mutex_);
  return describe();
}

Response Downloads::response() const {
  const std::scoped_lock lock(mutex_);
  const Latest file = describe();
  if (!file.is_ready) return {Status::kNotFound, "there is no file to download yet"};
  return {.status = Status::kOk,
          .type = "application/octet-stream",
          .headers = {{"Content-Disposition",
                       "attachment; filename*=UTF-8''" + percent_encoded(file.name)}},
          .file = file_};
}

/// Jobs write atomically, so a file that exists is whole.
Downloads::Latest Downloads::describe() const {
  if (!written_.valid()) return {};
  const bool is_over = written_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  return {number_, file_.filename(), !is_over, is_over && is_file(file_)};
}

void Downloads::remove_folder() {
  std::error_code ignored;
  if (!file_.empty()) std::filesystem::remove_all(file_.parent_path(), ignored);
}

}  // namespace hashlight::web
