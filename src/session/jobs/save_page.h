#pragma once

#include "hashlight/camera_path.h"
#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes a web page with the splats inside the crop box, and answers with the file. A field must
/// have been through `Session::make_splats` by the time that the job runs.
struct SavePage {
  std::filesystem::path file;
  std::string page_title;  ///< Empty takes the model's name.
  Vec3 background;
  CameraPath tour;  ///< It may have no keys.

  std::string title() const { return writing_title(file); }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

}  // namespace hashlight::job
