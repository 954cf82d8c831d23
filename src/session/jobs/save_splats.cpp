#include "session/jobs/save_splats.h"

#include "core/fail.h"
#include "extract/subject.h"

namespace hashlight::job {
namespace {

/// A copy of the splats with only those in the subject's box.
std::unique_ptr<SplatModel> isolated(SplatModel& splats, const Context& context) {
  const OpenModel& model = context.model;
  model.share_settings();
  const CropBox box =
      Subject::find(model.require<Testbed>("be isolated"), model.scene(), context.progress).box();
  auto copy = std::make_unique<SplatModel>(splats.to_bytes(), SplatSetup{BackendChoice::kCpu});
  copy->keep_empty([box](Vec3d point) { return !box.contains(point); });
  return copy;
}

}  // namespace

std::vector<Output> SaveSplats::outputs(const OpenModel& model) const {
  check_splat_name(file);
  if (model.as<SplatModel>() == nullptr) model.check_can_become_splats();
  if (isolate && model.as<Testbed>() == nullptr) {
    fail("{}: has no field to find the subject in; open a snapshot with one, or use --crop",
         model.name());
  }
  if (std::error_code missing; std::filesystem::equivalent(file, model.setup().snapshot, missing)) {
    fail(
        "{}: is the model that was opened, and would be replaced; choose another name for the "
        "splats",
        file.string());
  }
  return {{file, "the splats", Output::Kind::kSplats}};
}

Answer SaveSplats::run(const Context& context) const {
  auto& splats = context.model.require<SplatModel>("be written as splats");
  const int count =
      isolate ? isolated(splats, context)->save(file, frame) : splats.save(file, frame);
  context.tell(fmt::format("wrote {} splats to {}, {:.1f} MB", count, file.string(),
                           static_cast<double>(std::filesystem::file_size(file)) / 1e6));
  return file;
}

}  // namespace hashlight::job
