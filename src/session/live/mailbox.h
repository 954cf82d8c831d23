#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "session/live/messages.h"

namespace hashlight::live {

/// The only state that the interface's thread and the worker's share.
class Mailbox {
 public:
  /// The events are no newer than the status.
  struct News {
    WorkerStatus status;
    std::vector<Event> events;
  };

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

  void publish(const WorkerStatus& status, std::vector<Event> events) {
    const std::scoped_lock lock(mutex_);
    news_.status = status;
    for (Event& event : events) news_.events.push_back(std::move(event));
  }

  WorkerStatus status() const {
    const std::scoped_lock lock(mutex_);
    return news_.status;
  }

  News collect() {
    const std::scoped_lock lock(mutex_);
    return {news_.status, std::exchange(news_.events, {})};
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Command> commands_;
  News news_;
};

}  // namespace hashlight::live
