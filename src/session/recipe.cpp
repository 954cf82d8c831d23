#include "session/recipe.h"

#include <algorithm>

#include "session/open_model.h"

namespace hashlight {

Recipe Recipe::of(const OpenModel& model,
                  const std::optional<std::vector<std::string>>& arguments) {
  std::error_code ignored;  // The working folder may be gone.
  Recipe recipe{.directory = std::filesystem::current_path(ignored), .seed = model.setup().seed};
  if (arguments) {
    recipe.command = *arguments;
    recipe.command.insert(recipe.command.begin(), "hashlight");
  }
  if (const auto* const field = model.as<Testbed>()) recipe.config = field->config();
  if (const Scene* const scene = model.scene()) {
    recipe.scene = std::filesystem::absolute(scene->source, ignored);
    for (const Frame& frame : scene->frames) {
      recipe.downscale = std::max(recipe.downscale, frame.origin.downscale);
      const bool trains = frame.split == Split::kTrain;
      (trains ? recipe.training_photos : recipe.held_out_photos).push_back(frame.image);
    }
  }
  return recipe;
}

}  // namespace hashlight
