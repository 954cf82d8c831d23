#include "session/jobs/time_frames.h"

#include "core/fail.h"
#include "session/views.h"

namespace hashlight::job {

std::vector<Output> TimeFrames::outputs(const OpenModel& model) const {
  if (plan_views(model.scene(), test_cameras.get()).empty()) {
    fail("--time_frames: there are no held-out views to time; add --holdout or --test_transforms");
  }
  return {};
}

Answer TimeFrames::run(const Context& context) const {
  Renderable& model = context.model.renderable();
  const std::vector<View> views = plan_views(context.model.scene(), test_cameras.get());
  const auto time_all = [&] {
    FrameTime mean;
    const auto count = static_cast<double>(views.size());
    for (std::size_t i = 0; i < views.size(); ++i) {
      context.progress("timing", static_cast<double>(i) / count);
      const FrameTime frame = time_frames(model, std::span(views).subspan(i, 1), render);
      mean.seconds += frame.seconds / count;
      mean.samples_per_ray += frame.samples_per_ray / count;
    }
    return mean;
  };
  time_frames(model, std::span(views).first(1), render);  // This allocates, and warms the caches.
  const FrameTime time = time_all();
  const Evaluation scores =
      evaluate(model, verify_held_out(model, views).views, {render, background, context.progress});
  const auto psnr = scores.views.empty() ? std::nullopt : std::optional(scores.mean.psnr);
  context.report.frame = {time, psnr};
  context.tell(fmt::format("frame of {}x{}: {:.3f} ms, {:.1f} samples a ray{}", FrameTime::kWidth,
                           FrameTime::kHeight, 1e3 * time.seconds, time.samples_per_ray,
                           psnr ? fmt::format(", PSNR {:.2f} dB", *psnr) : ""));

  auto* const profiled = context.model.as<Trainable>();
  if (!context.profile || profiled == nullptr) return {};
  // This is a pass of its own, since profiling slows the frames.
  profiled->set_profiling(true);
  time_all();
  context.report.frame_profile = {profiled->stage_times(), std::ssize(views)};
  profiled->set_profiling(false);
  context.tell(profile_table("frame", context.report.frame_profile));
  return {};
}

}  // namespace hashlight::job
