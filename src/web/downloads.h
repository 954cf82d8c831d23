#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <mutex>
#include <optional>

#include "session/live/messages.h"
#include "web/http.h"

namespace hashlight::web {

/// The file that a browser has asked for last. A job writes it into a private temporary folder.
class Downloads {
 public:
  struct Latest {
    int number = 0;  ///< From 1.
    std::string name;
    bool is_pending = false, is_ready = false;  ///< It has failed if it is neither.
  };

  Downloads() = default;
  Downloads(const Downloads&) = delete;
  Downloads& operator=(const Downloads&) = delete;
  ~Downloads() { remove_folder(); }

  /// Drops the last file, and returns the command that writes the next. Throws `Error` while the
  /// last is still being written.
  live::command::Run prepare(const std::string& name,
                             const std::function<Job(const std::filesystem::path&)>& job_for);
  Latest latest() const;
  Response response() const;

 private:
  Latest describe() const;
  void remove_folder();

  mutable std::mutex mutex_;
  int number_ = 0;
  std::filesystem::path file_;
  std::shared_future<job::Answer> written_;
};

}  // namespace hashlight::web
