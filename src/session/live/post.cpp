#include "session/live/post.h"

#include <tuple>

#include "core/fail.h"

namespace hashlight::live {

Post::~Post() {
  if (guest_ != nullptr) guest_->leave();
}

void Post::fetch(std::optional<double> seconds) {
  for (Command& command : mailbox_.receive(waiting_.empty() ? seconds : 0.0)) {
    waiting_.push_back(std::move(command));
  }
  if (guest_ == nullptr) return;
  for (Command& command : guest_->take_commands()) waiting_.push_back(std::move(command));
}

std::optional<Command> Post::next() {
  if (waiting_.empty()) return std::nullopt;
  Command command = std::move(waiting_.front());
  waiting_.pop_front();
  return command;
}

void Post::tell_message(const Message& message) {
  print_message(message);
  tell(event::Notice{message.text, message.kind == Message::Kind::kWarning ||
                                       message.kind == Message::Kind::kError});
}

void Post::tell_error(const std::exception& error) {
  tell_message({Message::Kind::kError, explain(error)});
}

void Post::publish(const WorkerStatus& status) {
  const auto gist = [](const WorkerStatus& s) {
    return std::tuple(s.model.get(), s.training, s.unsaved, s.loading.has_value(),
                      s.job.has_value(), s.question, s.asset_in_question.get(), s.finished,
                      s.frame.seconds, s.selected.get(), s.training ? nullptr : s.curves.get());
  };
  const bool urgent = !events_.empty() || gist(status) != gist(published_);
  published_ = status;
  if (guest_ != nullptr) guest_->hear(status, events_);
  mailbox_.publish(status, std::exchange(events_, {}));
  if (urgent) wake_();
}

}  // namespace hashlight::live
