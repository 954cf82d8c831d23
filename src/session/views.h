// Choosing the views that a model is scored on.
#pragma once

#include <string>
#include <vector>

#include "hashlight/evaluation.h"

namespace hashlight {

/// The view points into `frame`.
View view_of(const Frame& frame);

struct ViewPlan {
  std::vector<View> held_out;         ///< They point into the scene that they came from.
  std::vector<std::string> warnings;  ///< For the user, a line each.
};

/// Takes the views from `test_cameras`, or else from `scene`. Either may be null.
ViewPlan plan_views(const Renderable& model, const Scene* scene, const Scene* test_cameras);

}  // namespace hashlight
