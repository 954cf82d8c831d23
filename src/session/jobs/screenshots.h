#pragma once

#include <optional>
#include <span>

#include "session/jobs/context.h"

namespace hashlight::job {

/// Writes the picture, the depth and the normals of each of some views.
struct Screenshots {
  /// A file that is empty is not written.
  struct Files {
    Camera camera;
    std::filesystem::path picture, depth, normals;
  };

  std::filesystem::path folder;  ///< What the files are relative to, if anything.
  std::vector<Files> views;
  /// The cameras are a scene's, and take the corrections that training has learnt.
  bool refined = true;
  /// These make each camera a pinhole. One of them alone keeps the camera's proportions.
  std::optional<int> width, height;
  RenderOptions render = kCarefulRender;
  std::optional<Vec3> background;  ///< Without one, pictures keep their alpha.
  int bands = 1;  ///< Each view is rendered in this many bands of rows, with progress between them.

  std::string title() const { return "Writing pictures"; }
  std::vector<Output> outputs(const OpenModel& model) const;
  Answer run(const Context& context) const;
};

/// Names each view's files after its photo. Photos in different folders may share a stem, and
/// later ones then get a number.
std::vector<std::string> screenshot_stems(std::span<const View> views);

}  // namespace hashlight::job
