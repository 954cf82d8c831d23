#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "session/live/canvas.h"

namespace hashlight::live {

/// A front end that comes and goes, such as a browser. It has a view of its own, and shares the
/// model and the line of commands with the window, if there is one. It outlasts each `Workbench`,
/// which never waits for it: a frame is drawn only once the last one has been fetched.
class Guest final : public Canvas {
 public:
  struct Frame {
    std::int64_t number = 0;  ///< From 1.
    Camera camera;
    Picture picture;
    bool is_coarse = false;
  };
  struct News {
    /// Nothing while no workbench is at work. The run is then busy with `task`.
    std::optional<WorkerStatus> status;
    TaskProgress task;
    int revision = 0;                   ///< Counts the changes of the status's `model`.
    std::deque<event::Notice> notices;  ///< The last few.
    std::int64_t notices_in_all = 0;
  };

  // For the front end, on any of its threads.

  /// Returns false if no workbench is at work, or if too many commands are waiting for it.
  bool send(Command command);
  void look(const ViewRequest& view);
  /// The latest frame, unless that is number `shown`. Null if no other comes within `seconds`.
  std::shared_ptr<const Frame> fetch_frame(std::int64_t shown, double seconds);
  News news() const;
  /// Ends all waiting, for good.
  void close();

  // For the thread that has the session.

  /// For work that goes on without a workbench, such as loading.
  void tell_task(TaskProgress task);
  void hear(const WorkerStatus& status, std::span<const Event> events);
  /// The workbench has ended. Commands that it has not taken are dropped.
  void leave();
  std::vector<Command> take_commands();
  /// Whether there is a command, or a view that is newer than number `seen`.
  bool has_wishes(std::int64_t seen) const;
  /// The view, if it is newer than number `seen`, which is then updated.
  std::optional<ViewRequest> view_after(std::int64_t& seen) const;
  /// Whether it has asked for a frame in the last moments.
  bool is_watching() const;
  bool wants_frame() const;
  std::int64_t frames() const;

  bool paint(Renderable& model, const FrameRequest& request,
             const std::function<bool()>& interrupted) override;
  void release() override {}

 private:
  mutable std::mutex mutex_;
  std::condition_variable painted_;
  bool is_closed_ = false;
  std::vector<Command> commands_;
  News news_;
  std::optional<ViewRequest> view_;
  std::int64_t views_ = 0;
  std::shared_ptr<const Frame> frame_;
  std::int64_t frames_ = 0, fetched_ = 0;
  std::optional<Stopwatch> since_request_;
};

}  // namespace hashlight::live
