#include "session/views.h"

namespace hashlight {

View view_of(const Frame& frame) { return {frame.image, frame.camera, &frame.photo, {}}; }

ViewPlan plan_views(const Renderable& /*model*/, const Scene* scene, const Scene* test_cameras) {
  const Scene* const source = test_cameras != nullptr ? test_cameras : scene;
  ViewPlan plan;
  if (source == nullptr) return plan;
  for (const Frame* frame : held_out_frames(*source)) plan.held_out.push_back(view_of(*frame));
  // Where there are splits, scoring all frames would count training photos as held out.
  if (test_cameras != nullptr && plan.held_out.empty()) {
    for (const Frame& frame : test_cameras->frames) plan.held_out.push_back(view_of(frame));
  }
  return plan;
}

}  // namespace hashlight
