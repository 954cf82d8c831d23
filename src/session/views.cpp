#include "session/views.h"

namespace hashlight {

View view_of(const Frame& frame) { return {frame.image, frame.camera, &frame.photo, {}}; }

std::vector<View> plan_views(const Scene* scene, const Scene* test_cameras) {
  const Scene* const source = test_cameras != nullptr ? test_cameras : scene;
  std::vector<View> views;
  if (source == nullptr) return views;
  for (const Frame* frame : held_out_frames(*source)) views.push_back(view_of(*frame));
  // Where there are splits, scoring all frames would count training photos as held out.
  if (test_cameras != nullptr && views.empty()) {
    for (const Frame& frame : test_cameras->frames) views.push_back(view_of(frame));
  }
  return views;
}

std::vector<View> unseen_views(const Renderable& model, const Scene* scene) {
  std::vector<View> views = verify_held_out(model, plan_views(scene, nullptr)).views;
  std::erase_if(views, [](const View& view) { return view.photo == nullptr; });
  return views;
}

}  // namespace hashlight
