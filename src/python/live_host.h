#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <thread>

#include "python/turn.h"
#include "session/live/workbench.h"
#include "web/site.h"

namespace hashlight::python {

/// The live view of a session that Python goes on using. A thread of its own answers the browser
/// in the turns between Python's. Its members must be called in a turn.
class LiveHost {
 public:
  /// Without a port it takes the usual one, or else a free one.
  LiveHost(Session& session, Line& line, const std::string& host, std::optional<int> port,
           Vec3 background);
  LiveHost(const LiveHost&) = delete;
  LiveHost& operator=(const LiveHost&) = delete;
  ~LiveHost();

  std::string url() const { return site_.url(); }

  /// The session has a budget, which the caller spends through `train` until it calls `pause`.
  void start_training();
  /// As `Session::train`, but with frames for the browser, and not while that has paused it.
  bool train(double seconds);
  void pause();

  /// Python has edited the model.
  void redraw();
  /// Python has made splats, or turned to or from them.
  void meet_model();

 private:
  void attend(Line& line);

  Session& session_;
  Vec3 background_;
  live::Guest guest_;
  web::Site site_;
  live::Mailbox mailbox_;
  live::Post post_;
  std::optional<live::Workbench> workbench_;
  std::atomic<bool> python_trains_ = false, is_closing_ = false;
  std::thread attendant_;
};

}  // namespace hashlight::python
