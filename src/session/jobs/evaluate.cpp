#include "session/jobs/evaluate.h"

#include <fmt/format.h>

#include "session/jobs/screenshots.h"
#include "session/views.h"

namespace hashlight::job {
namespace {

ViewPlan plan_evaluation(const Evaluate& job, const OpenModel& model) {
  ViewPlan plan = plan_views(model.renderable(), model.scene(), job.test_cameras.get());
  if (job.screenshot_folder.empty()) return plan;
  const std::vector<std::string> stems = screenshot_stems(plan.held_out);
  for (std::size_t i = 0; i < stems.size(); ++i) {
    plan.held_out[i].screenshot = job.screenshot_folder / (stems[i] + ".png");
  }
  return plan;
}

}  // namespace

std::vector<Output> Evaluate::outputs(const OpenModel& model) const {
  std::vector<Output> files;
  for (const View& view : plan_evaluation(*this, model).held_out) {
    if (!view.screenshot.empty())
      files.push_back({view.screenshot, "the screenshots", Output::Kind::kPicture});
  }
  return files;
}

Answer Evaluate::run(const Context& context) const {
  const ViewPlan plan = plan_evaluation(*this, context.model);
  for (const std::string& warning : plan.warnings)
    context.on_message({Message::Kind::kWarning, warning});
  if (plan.held_out.empty()) return {};

  Renderable& model = context.model.renderable();
  context.report.evaluation =
      evaluate(model, plan.held_out, {render, background, context.progress});
  if (!screenshot_folder.empty())
    context.tell("wrote screenshots to " + screenshot_folder.string());
  const auto& [views, mean] = context.report.evaluation;
  context.tell(fmt::format("PSNR {:.2f} dB, SSIM {:.4f} on {} held-out views{}", mean.psnr,
                           mean.ssim, views.size(),
                           model.crop() ? ", against the cropped model" : ""));
  return mean;
}

}  // namespace hashlight::job
