#pragma once

#include "hashlight/splat_model.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes the splats inside the crop box. A field must have been through `Session::make_splats` by
/// the time that the job runs.
struct SaveSplats {
  std::filesystem::path file;
  SplatFrame frame = SplatFrame::kUpright;
  bool isolate = false;  ///< Writes only those in the box of the field's `Subject`.

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
