#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>

#include "viewer/worker/workbench.h"

namespace hashlight::viewer {

/// Runs a `Workbench` on a thread of its own, so that the interface never waits for the testbed.
class Worker {
 public:
  /// `on_news` is called, mostly on the worker's thread, when the mailbox should be looked at.
  Worker(OpenModel model, const WorkOptions& options, Canvas& canvas,
         std::function<void()> on_news);
  ~Worker();

  Mailbox& mailbox() { return mailbox_; }

  /// Waits until the status is `finished`. Returns the first model's testbed, or null if it was
  /// replaced; throws what ended the work, if anything did.
  std::unique_ptr<Testbed> join();

 private:
  void run();

  Canvas& canvas_;
  Mailbox mailbox_;
  Post post_;
  Workbench workbench_;
  std::atomic<bool> abandoned_ = false;
  std::future<void> thread_;  ///< Last, so that the thread ends before the rest goes.
};

}  // namespace hashlight::viewer
