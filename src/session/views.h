// Choosing the views that a model is scored on.
#pragma once

#include <vector>

#include "hashlight/evaluation.h"

namespace hashlight {

/// The view points into `frame`.
View view_of(const Frame& frame);

/// The views that are meant as held out: those of `test_cameras`, or else of `scene`. Either may be
/// null, and the views point into them. Only those that pass `verify_held_out` may be scored.
std::vector<View> plan_views(const Scene* scene, const Scene* test_cameras);

/// The held-out views of `scene` that `model` has not trained on.
std::vector<View> unseen_views(const Renderable& model, const Scene* scene);

}  // namespace hashlight
