#pragma once

#include <string>

#include "viewer/messages.h"
#include "viewer/navigation.h"

namespace hashlight {

class Worker;

/// What panels, keys and the mouse see of the program and can do to it. It keeps the state that
/// belongs to the interface, and turns actions into commands.
class Controls {
 public:
  explicit Controls(Worker& worker);

  /// Fetches the worker's status. A new model brings its own view and snapshot name.
  void refresh();
  const WorkerStatus& status() const { return status_; }

  void send(Command command);
  void toggle_training();

  /// The name to save under, for the user to edit.
  std::string& snapshot_name() { return snapshot_name_; }
  void save() { send(command::Save{snapshot_name_}); }

  /// The camera, which then counts as moved.
  Orbit& move_camera();
  void reset_view() { move_camera() = Orbit(status_.model.home_view, status_.model.framing); }
  /// Asks for frames of this size, if it or the camera has changed.
  void show_view(int width, int height);

 private:
  Worker& worker_;
  WorkerStatus status_;
  std::string snapshot_name_;
  Orbit orbit_;
  bool camera_moved_ = true;
  int width_ = 0, height_ = 0;
};

}  // namespace hashlight
