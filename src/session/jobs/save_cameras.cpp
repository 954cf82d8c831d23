#include "session/jobs/save_cameras.h"

#include "core/fail.h"
#include "hashlight/camera_file.h"

namespace hashlight::job {

std::vector<Output> SaveCameras::outputs(const OpenModel& model) const {
  if (model.scene() == nullptr) {
    fail("{}: there is no scene whose cameras to save; name it beside the snapshot", file.string());
  }
  return {{file, "the cameras", Output::Kind::kCameras}};
}

Answer SaveCameras::run(const Context& context) const {
  save_cameras(file, *context.model.scene(), context.model.renderable());
  context.tell("saved " + file.string());
  return {};
}

}  // namespace hashlight::job
