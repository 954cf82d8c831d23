#include "session/live/painter.h"

#include "camera/sub_camera.h"

namespace hashlight::live {

void Painter::look(const command::Look& look) {
  planner_.look(look.view, clock_.seconds());
  photo_ = look.view.photo;
  if (!oldest_look_) oldest_look_ = look.age;
}

void Painter::paint(bool training, const std::function<bool()>& interrupted) {
  auto plan = planner_.next(training);
  if (!plan || plan->due > clock_.seconds()) return;
  if (Camera& camera = plan->request.camera; photo_) {
    camera = resized(model_.renderable().refined(*photo_), camera.intrinsics.width,
                     camera.intrinsics.height);
  }
  const Stopwatch cost;
  try {
    if (!canvas_.paint(model_.renderable(), plan->request, interrupted)) return;
  } catch (...) {
    planner_.stop();
    throw;
  }
  shown_.seconds = cost.seconds();
  shown_.width = plan->request.camera.intrinsics.width;
  shown_.height = plan->request.camera.intrinsics.height;
  shown_.samples_per_pixel = plan->request.options.samples_per_pixel;
  if (oldest_look_ && on_answer_) on_answer_(shown_, oldest_look_->seconds());
  oldest_look_.reset();
  planner_.drawn(*plan, shown_.seconds, clock_.seconds());
}

void Painter::paint_roughly(const std::function<bool()>& interrupted, int finest_level) {
  const auto plan = planner_.next(false);
  if (plan && plan->level >= finest_level) paint(false, interrupted);
}

std::optional<double> Painter::idle_seconds() const {
  const auto plan = planner_.next(false);
  return plan ? std::optional(plan->due - clock_.seconds()) : std::nullopt;
}

}  // namespace hashlight::live
