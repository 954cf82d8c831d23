#include "core/file.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <set>
#include <string_view>
#include <system_error>

#include "core/fail.h"

#if __has_include(<unistd.h>)
#include <sys/file.h>
#include <unistd.h>
#endif

namespace hashlight {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
  void operator()(std::FILE* stream) const { static_cast<void>(std::fclose(stream)); }
};
using Stream = std::unique_ptr<std::FILE, FileCloser>;

constexpr std::string_view kPartialPrefix = ".hashlight-", kPartialSuffix = ".partial";

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail_to_write(const fs::path& file, std::error_code error) {
  fail("{}: cannot write it ({}); choose another path or make room", file.string(),
       error.message());
}

bool flush_to_disk(std::FILE* stream) {
  if (std::fflush(stream) != 0) return false;
#if __has_include(<unistd.h>)
  return fsync(fileno(stream)) == 0 || errno == EINVAL;  // Pipes and devices have no disk.
#else
  return true;
#endif
}

/// The lock lasts until the stream closes or its process dies, so it tells a file that is being
/// written from one that a killed process left.
bool lock_stream([[maybe_unused]] std::FILE* stream, [[maybe_unused]] bool wait) {
#if __has_include(<unistd.h>)
  return flock(fileno(stream), wait ? LOCK_EX : LOCK_EX | LOCK_NB) == 0;
#else
  return false;
#endif
}

void remove_abandoned_partials(const fs::path& folder) {
  std::error_code error, ignored;
  for (fs::directory_iterator entry(fs::path(".") / folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (!name.starts_with(kPartialPrefix) || !name.ends_with(kPartialSuffix) ||
        !fs::is_regular_file(entry->symlink_status(ignored))) {
      continue;
    }
    const Stream stream(std::fopen(entry->path().string().c_str(), "r+b"));
    if (stream && lock_stream(stream.get(), false)) fs::remove(entry->path(), ignored);
  }
}

/// A new file beside its target, which vanishes unless it is committed. A target that is a device
/// or a pipe, such as /dev/stdout, is written directly: a rename would replace it.
class PendingFile {
 public:
  explicit PendingFile(const fs::path& file) : name_(file), target_(file) {
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (fs::is_directory(status)) fail("{}: is a folder; name a file", file.string());
    if (fs::is_other(status)) return;
    if (fs::exists(status)) target_ = fs::canonical(file);  // Keeps a link a link.
    if (file.has_parent_path()) {
      fs::create_directories(file.parent_path(), error);
      if (error) fail_to_write(file, error);
    }
    do {  // Until it is locked, another process may take it for abandoned.
      partial_ = target_.parent_path() /
                 fmt::format("{}{:08x}{}", kPartialPrefix, std::random_device{}(), kPartialSuffix);
      open(partial_, "wbx");
    } while (lock_stream(stream_.get(), true) && !fs::exists(partial_));
  }
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    stream_.reset();
    std::error_code ignored;
    if (!partial_.empty()) fs::remove(partial_, ignored);
  }

  const fs::path& path() const { return partial_.empty() ? target_ : partial_; }

  void commit(std::span<const std::uint8_t> bytes) {
    if (partial_.empty()) open(target_, "wb");
    const bool written =
        bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream_.get()) == bytes.size();
    if (!written || !flush_to_disk(stream_.get())) fail_to_write(name_, last_error());
    std::error_code error;
    if (!partial_.empty()) fs::rename(partial_, target_, error);
    if (error) fail_to_write(name_, error);
  }

 private:
  void open(const fs::path& file, const char* mode) {
    stream_.reset(std::fopen(file.string().c_str(), mode));
    if (!stream_) fail_to_write(name_, last_error());
  }

  fs::path name_, target_, partial_;
  Stream stream_;
};

}  // namespace

std::vector<std::uint8_t> read_file(const fs::path& file, std::size_t limit) {
  const auto fail_to_read = [&](std::error_code error) {
    fail("{}: cannot read it ({}); check the path and its permissions", file.string(),
         error.message());
  };
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) fail_to_read(error);
  const Stream stream(std::fopen(file.string().c_str(), "rb"));
  if (!stream) fail_to_read(last_error());

  std::vector<std::uint8_t> bytes(std::min<std::uintmax_t>(size, limit));
  if (!bytes.empty() && std::fread(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size()) {
    fail_to_read(std::make_error_code(std::errc::io_error));
  }
  return bytes;
}

void write_file_atomically(const fs::path& file, std::string_view text) {
  write_file_atomically(file,
                        std::span(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
}

void write_file_atomically(const fs::path& file, std::span<const std::uint8_t> bytes) {
  PendingFile(file).commit(bytes);
}

void produce_file_atomically(const fs::path& file,
                             const std::function<void(const fs::path&)>& produce) {
  PendingFile pending(file);
  produce(pending.path());
  if (pending.path() != file) pending.commit({});
}

fs::path produce_new_file(const std::function<fs::path()>& unused_name,
                          const std::function<void(const fs::path&)>& produce) {
  fs::path draft = unused_name();
  draft.replace_extension(
      fmt::format("{:08x}{}", std::random_device{}(), draft.extension().string()));
  produce(draft);
  for (;;) {
    fs::path file = unused_name();
    std::error_code error;
    fs::create_hard_link(draft, file, error);  // Unlike a rename, this replaces nothing.
    if (error == std::errc::file_exists) continue;
    if (error) {
      fs::rename(draft, file, error);  // Some file systems have no links.
      return error ? draft : file;
    }
    fs::remove(draft, error);
    return file;
  }
}

void check_writable(const fs::path& file) {
  const PendingFile trial(file);
  if (trial.path() != file) remove_abandoned_partials(trial.path().parent_path());
}

void check_all_writable(std::span<const fs::path> files) {
  std::set<fs::path> folders;
  std::error_code error;
  for (const fs::path& file : files) {
    // A link is written where it leads, and a device says nothing about its folder.
    const fs::file_status status = fs::symlink_status(file, error);
    if (fs::is_symlink(status) || fs::is_other(status) ||
        folders.insert(file.parent_path()).second) {
      check_writable(file);
    }
  }
  for (const fs::path& file : files) {
    if (fs::is_directory(file, error)) fail("{}: is a folder; name a file", file.string());
    if (error == std::errc::filename_too_long) fail_to_write(file, error);
  }
}

}  // namespace hashlight
