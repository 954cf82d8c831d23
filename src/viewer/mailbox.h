#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "viewer/messages.h"

namespace hashlight {

/// The only state that the interface's thread and the worker's share.
class Mailbox {
 public:
  void send(Command command) {
    const std::scoped_lock lock(mutex_);
    commands_.push_back(std::move(command));
    arrived_.notify_one();
  }

  bool has_commands() const {
    const std::scoped_lock lock(mutex_);
    return !commands_.empty();
  }

  /// Takes all commands, waiting for the first for up to `seconds`, or without them for ever.
  std::vector<Command> receive(std::optional<double> seconds) {
    std::unique_lock lock(mutex_);
    const auto any = [this] { return !commands_.empty(); };
    if (!seconds) {
      arrived_.wait(lock, any);
    } else if (*seconds > 0) {
      arrived_.wait_for(lock, std::chrono::duration<double>(*seconds), any);
    }
    return std::exchange(commands_, {});
  }

  void publish(const WorkerStatus& status) {
    const std::scoped_lock lock(mutex_);
    status_ = status;
  }

  WorkerStatus status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Command> commands_;
  WorkerStatus status_;
};

}  // namespace hashlight
