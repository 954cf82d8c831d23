#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <future>

#include "session/live/workbench.h"

namespace hashlight::live {

/// Runs a `Workbench` on a thread of its own, so that the interface never waits for the model.
/// The session is the worker's alone until `join` returns or the worker is destroyed.
class Worker {
 public:
  /// `on_news` is called, mostly on the worker's thread, when the mailbox should be looked at.
  Worker(Session& session, const WorkOptions& options, Canvas& canvas,
         std::function<void()> on_news);
  ~Worker();

  Mailbox& mailbox() { return mailbox_; }

  /// Waits until the status is `finished`. Throws what ended the work, if anything did.
  void join() { thread_.get(); }
  /// Ends the work for a canvas that can no longer be used, not even to release it. The session is
  /// then the caller's. Returns what had ended the work already, if anything had.
  std::exception_ptr halt();

 private:
  void run();
  void abandon();

  Canvas& canvas_;
  Mailbox mailbox_;
  Post post_;
  Workbench workbench_;
  std::atomic<bool> halted_ = false;
  std::promise<std::exception_ptr> ending_;  ///< It is kept once the session has been let go.
  std::future<void> thread_;  ///< Last, so that the thread ends before the rest goes.
};

}  // namespace hashlight::live
