#include "reconstruct/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "core/user_folder.h"
#include "reconstruct/colmap.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Raise it when a stage's files change their meaning.
constexpr int kWorkspaceVersion = 2;

fs::path cache_folder(const CaptureOptions& options) {
  if (!options.cache.empty()) return fs::absolute(options.cache);
  fs::path folder = user_folder("XDG_CACHE_HOME", ".cache");
  if (folder.empty()) fail("there is no cache folder to work in; set XDG_CACHE_HOME");
  return folder;
}

/// FNV-1a, which unlike `std::hash` is the same in every build.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x100000001b3;
  return hash;
}

/// All that the result depends on.
std::string describe_inputs(const Footage& footage, const CaptureOptions& options) {
  std::string text = fmt::format("version {}\n", kWorkspaceVersion);
  const auto add = [&](const fs::path& file) {
    std::error_code unreadable;
    text += fmt::format("{} {} {}\n", fs::file_size(file, unreadable),
                        fs::last_write_time(file, unreadable).time_since_epoch().count(),
                        file.string());
  };
  const fs::path path = fs::canonical(footage.path);
  for (const std::string& photo : footage.photos) add(path / photo);
  if (footage.photos.empty()) {
    add(path);
    text += fmt::format("{} frames\n", options.video_frames);
  }
  if (options.projection != Projection::kAuto) {
    text += fmt::format("projection {}\n", static_cast<int>(options.projection));
  }
  return text;
}

int open_lock_file(const fs::path& file) {
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    fail("cannot work in {} ({}); set XDG_CACHE_HOME to another folder",
         file.parent_path().string(), error ? error.message() : "it is not writable");
  }
  return descriptor;
}

}  // namespace

fs::path cache_folder_for(const fs::path& source, const char* kind, const CaptureOptions& options) {
  const fs::path path = fs::canonical(source);
  std::string name = path.stem().string().substr(0, 40);
  std::erase_if(name, [](unsigned char letter) { return letter > 127 || !std::isalnum(letter); });
  return cache_folder(options) / kind / fmt::format("{}-{:016x}", name, stable_hash(path.string()));
}

// Delegating makes the object whole, so that the file is closed if the wait is cancelled.
ColmapWorkspace::Lock::Lock(const fs::path& file, const OnProgress& progress)
    : Lock(open_lock_file(file)) {
  while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    progress("waiting for another run on this capture", 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

ColmapWorkspace::Lock::~Lock() { close(descriptor_); }

ColmapWorkspace::ColmapWorkspace(const Footage& footage, const CaptureOptions& options,
                                 const OnProgress& progress)
    : folder_(cache_folder_for(footage.path, "captures", options)),
      lock_(folder_.string() + ".lock", progress) {
  const std::string inputs = describe_inputs(footage, options);
  const bool same_inputs = read("inputs.txt") == inputs;
  if (same_inputs && is_done(kLastStage)) return;
  const std::string version = Colmap::version([&] { progress("starting COLMAP", 0); }) + '\n';
  if (same_inputs && read("version.txt") == version) return;
  fs::remove_all(folder_);  // Which follows no link to the user's photos.
  write("version.txt", version);
  write("inputs.txt", inputs);
}

bool ColmapWorkspace::is_done(const std::string& stage) const {
  return is_file(folder_ / (stage + ".done"));
}

void ColmapWorkspace::mark_failed() const { fs::remove(folder_ / "inputs.txt"); }

void ColmapWorkspace::once(const std::string& stage, const std::function<void()>& work) const {
  if (is_done(stage)) return;
  work();
  write(stage + ".done", "");
}

void ColmapWorkspace::write(const std::string& name, const std::string& text) const {
  write_file_atomically(folder_ / name, text);
}

std::string ColmapWorkspace::read(const std::string& name) const {
  if (!is_file(folder_ / name)) return "";
  const std::vector<std::uint8_t> bytes = read_file(folder_ / name);
  return {bytes.begin(), bytes.end()};
}

}  // namespace hashlight
