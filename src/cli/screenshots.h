#pragma once

#include <memory>
#include <vector>

#include "cli/outputs.h"

namespace hashlight {

/// The views that a run renders once training is over.
struct PicturePlan {
  std::vector<View> held_out;     ///< To score. Each is also a screenshot, where one fits.
  std::vector<View> screenshots;  ///< Those that need a render of their own.
  /// The camera files that were opened for the views, which point into them.
  std::vector<std::shared_ptr<const Scene>> camera_files;
  SourceFiles sources;  ///< Of those and of the scene.
};

/// Leaves out exposure, tone curve, depth of field and false colours, which no photo has.
RenderOptions without_look(const RenderOptions& settings);

/// Throws `Error` unless every screenshot can be written without replacing a photo. `scene` may be
/// null.
PicturePlan plan_pictures(const Options& options, const Scene* scene, const Renderable& model);

/// Writes all that scoring the held-out views has not.
void write_screenshots(Testbed& testbed, const PicturePlan& plan, const Options& options);

}  // namespace hashlight
