// Telling the user when training has ended in a useless model.
#pragma once

#include <string>
#include <vector>

#include "hashlight/renderable.h"
#include "hashlight/scene.h"
#include "hashlight/trainable.h"

namespace hashlight {

/// A warning for each thing that is wrong with a model whose budget is spent, with its likely
/// cause. `stats` are the model's, and `scene` is what it trained on.
std::vector<std::string> diagnose_training(Renderable& model, const TrainingStats& stats,
                                           const Scene& scene);

}  // namespace hashlight
