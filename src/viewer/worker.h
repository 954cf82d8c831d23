#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>

#include "viewer/mailbox.h"
#include "viewer/workbench.h"

namespace hashlight {

/// Runs a `Workbench` on a thread of its own, so that the interface never waits for the testbed.
class Worker {
 public:
  /// `on_news` is called on the worker's thread when the status should be looked at again.
  Worker(OpenModel model, const WorkOptions& options, Canvas& canvas,
         std::function<void()> on_news);
  ~Worker();

  void send(Command command) { mailbox_.send(std::move(command)); }
  WorkerStatus status() const { return mailbox_.status(); }

  /// Waits until the status is `finished`. Returns the first model's testbed, or null if it was
  /// replaced; throws what ended the work, if anything did.
  std::unique_ptr<Testbed> join();

 private:
  void run();
  void work_until_finished();

  Canvas& canvas_;
  std::function<void()> on_news_;
  Mailbox mailbox_;
  Workbench workbench_;
  std::atomic<bool> abandoned_ = false;
  std::future<void> thread_;  ///< Last, so that the thread ends before the rest goes.
};

}  // namespace hashlight
