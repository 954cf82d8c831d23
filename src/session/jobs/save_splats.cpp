#include "session/jobs/save_splats.h"

#include "core/fail.h"

namespace hashlight::job {

std::vector<Output> SaveSplats::outputs(const OpenModel& model) const {
  check_splat_name(file);
  if (model.as<SplatModel>() == nullptr) model.check_can_become_splats();
  if (std::error_code missing; std::filesystem::equivalent(file, model.setup().snapshot, missing)) {
    fail(
        "{}: is the model that was opened, and would be replaced; choose another name for the "
        "splats",
        file.string());
  }
  return {{file, "the splats", Output::Kind::kSplats}};
}

Answer SaveSplats::run(const Context& context) const {
  const int count = context.model.require<SplatModel>("be written as splats").save(file, frame);
  context.tell(fmt::format("wrote {} splats to {}, {:.1f} MB", count, file.string(),
                           static_cast<double>(std::filesystem::file_size(file)) / 1e6));
  return file;
}

}  // namespace hashlight::job
