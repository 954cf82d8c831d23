#include "viewer/controls.h"

#include "viewer/worker.h"

namespace hashlight {

Controls::Controls(Worker& worker)
    : worker_(worker),
      status_(worker.status()),
      snapshot_name_(status_.snapshot.string()),
      orbit_(status_.model.home_view, status_.model.framing) {}

void Controls::refresh() {
  const int last_model = status_.model.serial;
  status_ = worker_.status();
  if (status_.model.serial == last_model) return;
  snapshot_name_ = status_.snapshot.string();
  reset_view();
}

void Controls::send(Command command) { worker_.send(std::move(command)); }

void Controls::toggle_training() { send(command::Train{!status_.training}); }

Orbit& Controls::move_camera() {
  camera_moved_ = true;
  return orbit_;
}

void Controls::show_view(int width, int height) {
  if (!camera_moved_ && width == width_ && height == height_) return;
  camera_moved_ = false;
  width_ = width;
  height_ = height;
  send(command::Look{orbit_.camera(width, height)});
}

}  // namespace hashlight
