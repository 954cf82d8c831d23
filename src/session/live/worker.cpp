#include "session/live/worker.h"

namespace hashlight::live {

Worker::Worker(Session& session, const WorkOptions& options, Canvas& canvas,
               std::function<void()> on_news)
    : canvas_(canvas),
      post_(mailbox_, std::move(on_news), options.guest),
      workbench_(session, options, canvas, post_),
      thread_(std::async(std::launch::async, &Worker::run, this)) {}

Worker::~Worker() { abandon(); }

std::exception_ptr Worker::halt() {
  halted_ = true;
  abandon();
  return ending_.get_future().get();
}

void Worker::abandon() {
  workbench_.abandon();
  mailbox_.send(command::CancelJob{});  // This wakes an idle thread.
}

void Worker::run() {
  std::exception_ptr failure;
  try {
    while (!workbench_.status().finished && !workbench_.is_abandoned()) workbench_.work();
  } catch (...) {
    failure = std::current_exception();
  }
  ending_.set_value(failure);
  if (halted_) return;
  canvas_.release();
  WorkerStatus last = workbench_.status();
  last.finished = true;
  post_.publish(last);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hashlight::live
