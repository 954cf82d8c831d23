#pragma once

#include <deque>
#include <exception>
#include <functional>

#include "session/live/guest.h"
#include "session/live/mailbox.h"

namespace hashlight::live {

/// The worker's end of the mailbox: commands that wait their turn, and news that is yet to go out.
class Post {
 public:
  /// `wake` tells the interface to collect its news. A `guest` sends commands and gets news too.
  Post(Mailbox& mailbox, std::function<void()> wake, Guest* guest = nullptr)
      : mailbox_(mailbox), wake_(std::move(wake)), guest_(guest) {}
  Post(const Post&) = delete;
  Post& operator=(const Post&) = delete;
  ~Post();

  /// Lines up new commands. If none waits, it sleeps as `Mailbox::receive` does.
  void fetch(std::optional<double> seconds);
  std::optional<Command> next();
  /// Takes the first command of one type out of the line.
  template <typename Wanted>
  std::optional<Wanted> pick() {
    for (auto command = waiting_.begin(); command != waiting_.end(); ++command) {
      if (!std::holds_alternative<Wanted>(*command)) continue;
      Wanted wanted = std::get<Wanted>(std::move(*command));
      waiting_.erase(command);
      return wanted;
    }
    return std::nullopt;
  }
  bool has_new_commands() const { return mailbox_.has_commands(); }

  void tell(Event event) { events_.push_back(std::move(event)); }
  /// These two also print their line.
  void tell_message(const Message& message);
  void tell_error(const std::exception& error);
  /// Sends the status and what was told. The interface is woken only if more than a counter moved.
  void publish(const WorkerStatus& status);

 private:
  Mailbox& mailbox_;
  std::function<void()> wake_;
  Guest* guest_;
  std::deque<Command> waiting_;
  std::vector<Event> events_;
  WorkerStatus published_;
};

}  // namespace hashlight::live
