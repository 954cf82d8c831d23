#include "viewer/worker.h"

namespace hashlight {

Worker::Worker(OpenModel model, const WorkOptions& options, Canvas& canvas,
               std::function<void()> on_news)
    : canvas_(canvas), on_news_(std::move(on_news)), workbench_(std::move(model), options, canvas) {
  mailbox_.publish(workbench_.status());
  thread_ = std::async(std::launch::async, &Worker::run, this);
}

Worker::~Worker() {
  abandoned_ = true;
  send(command::Cancel{});  // Wakes the thread.
}

std::unique_ptr<Testbed> Worker::join() {
  thread_.get();
  return workbench_.take_first_testbed();
}

void Worker::run() {
  std::exception_ptr failure;
  try {
    work_until_finished();
  } catch (...) {
    failure = std::current_exception();
  }
  canvas_.release();
  WorkerStatus last = workbench_.status();
  last.finished = true;
  mailbox_.publish(last);
  on_news_();
  if (failure) std::rethrow_exception(failure);
}

void Worker::work_until_finished() {
  const auto tell = [this](bool news) {
    mailbox_.publish(workbench_.status());
    if (news) on_news_();
    return !workbench_.status().finished && !abandoned_;
  };
  while (tell(workbench_.work([this] { return mailbox_.has_commands(); }))) {
    bool news = false;
    for (const Command& command : mailbox_.receive(workbench_.idle_seconds())) {
      workbench_.obey(command);
      news = news || !std::holds_alternative<command::Look>(command);
    }
    if (!tell(news)) return;
  }
}

}  // namespace hashlight
