#include "session/jobs/save_report.h"

namespace hashlight::job {

std::vector<Output> SaveReport::outputs(const OpenModel& /*model*/) const {
  return {{file, "the report", Output::Kind::kReport}};
}

Answer SaveReport::run(const Context& context) const {
  Report report = context.report;
  if (!report.recipe) report.recipe = Recipe::of(context.model);
  report.device = context.model.renderable().device();
  report.training = context.model.stats();
  report.peak_device_mib = context.model.peak_device_mib();
  write_report(file, report);
  return {};
}

}  // namespace hashlight::job
