#include "session/jobs/evaluate.h"

#include <fmt/format.h>

#include "session/jobs/screenshots.h"
#include "session/views.h"

namespace hashlight::job {
namespace {

std::vector<View> plan_evaluation(const Evaluate& job, const OpenModel& model) {
  std::vector<View> views = plan_views(model.scene(), job.test_cameras.get());
  if (job.screenshot_folder.empty()) return views;
  const std::vector<std::string> stems = screenshot_stems(views);
  for (std::size_t i = 0; i < stems.size(); ++i) {
    views[i].screenshot = job.screenshot_folder / (stems[i] + ".png");
  }
  return views;
}

}  // namespace

std::vector<Output> Evaluate::outputs(const OpenModel& model) const {
  std::vector<Output> files;
  for (const View& view : plan_evaluation(*this, model)) {
    if (!view.screenshot.empty())
      files.push_back({view.screenshot, "the screenshots", Output::Kind::kPicture});
  }
  return files;
}

Answer Evaluate::run(const Context& context) const {
  Renderable& model = context.model.renderable();
  const HeldOutViews held_out = verify_held_out(model, plan_evaluation(*this, context.model));
  for (const std::string& warning : held_out.warnings) {
    context.on_message({Message::Kind::kWarning, warning});
  }
  if (held_out.views.empty()) return {};

  context.report.evaluation =
      evaluate(model, held_out.views, {render, background, context.progress});
  context.report.views_trained_on = held_out.trained_on;
  context.report.held_out_verified = held_out.verified;
  if (!screenshot_folder.empty())
    context.tell("wrote screenshots to " + screenshot_folder.string());
  const auto& [views, mean] = context.report.evaluation;
  if (views.empty()) return {};
  context.tell(fmt::format("PSNR {:.2f} dB, SSIM {:.4f} on {} held-out views{}{}", mean.psnr,
                           mean.ssim, views.size(), held_out.verified ? "" : " (unverified)",
                           model.crop() ? ", against the cropped model" : ""));
  return mean;
}

}  // namespace hashlight::job
