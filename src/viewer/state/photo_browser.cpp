#include "viewer/state/photo_browser.h"

#include <algorithm>

#include "camera/world_frame.h"

namespace hashlight::viewer {

Camera PhotoBrowser::camera_of(const Frame& frame) const { return moved(frame.camera, to_world_); }

const Frame* PhotoBrowser::current() const {
  if (count() == 0) return nullptr;
  const Frame& frame = scene_->frames[index_];
  return same_pose(camera_of(frame).pose, navigation_->pose()) ? &frame : nullptr;
}

void PhotoBrowser::go_to(int index) {
  if (count() == 0) return;
  view_ = view();
  index_ = (index % count() + count()) % count();
  navigation_->go_to(camera_of(scene_->frames[index_]));
}

void PhotoBrowser::step(int by) { go_to(current() != nullptr ? index_ + by : nearest()); }

void PhotoBrowser::show(PhotoView view) {
  if (view != PhotoView::kRender) step(0);
  view_ = view;
}

std::shared_ptr<const Frame> PhotoBrowser::compared() const {
  if (view() == PhotoView::kRender) return nullptr;
  return {scene_, current()};
}

int PhotoBrowser::nearest() const {
  if (count() == 0) return 0;
  const Pose& here = navigation_->pose();
  const auto distance = [&](const Frame& frame) {
    const Pose there = camera_of(frame).pose;
    return length(there.position - here.position) / navigation_->scene_size() +
           length(there.rotation.z - here.rotation.z);
  };
  return static_cast<int>(std::ranges::min_element(scene_->frames, {}, distance) -
                          scene_->frames.begin());
}

}  // namespace hashlight::viewer
