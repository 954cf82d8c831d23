#include "session/live/summary.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hashlight/files.h"
#include "session/notes.h"
#include "session/views.h"

namespace hashlight::live {
namespace {

/// Names keys as `--set` does, which leaves out the optimizer's `nested`.
void list_config_keys(const std::string& block, const nlohmann::json& keys,
                      std::map<std::string, std::string>& list) {
  for (const auto& entry : keys.items()) {
    const nlohmann::json& value = entry.value();
    if (value.is_object()) {
      list_config_keys(block.empty() ? entry.key() : block, value, list);
    } else {
      list[block + "." + entry.key()] = value.is_string() ? value.get<std::string>() : value.dump();
    }
  }
}

}  // namespace

std::shared_ptr<const ModelSummary> summarize(const OpenModel& model, int serial) {
  const Renderable& shown = model.renderable();
  ModelSummary summary{.serial = serial,
                       .name = model.name(),
                       .setup = model.setup(),
                       .device = shown.device(),
                       .can_train = model.can_train(),
                       .has_field = model.as<Field>() != nullptr,
                       .has_splats = model.as<SplatModel>() != nullptr,
                       .shows_splats = model.shows_splats(),
                       .frame = model.frame(),
                       .framing = shown.framing(),
                       .home_view = shown.home_view(),
                       .bounds = shown.bounds(),
                       .first_crop = shown.crop(),
                       .least_transmittance = shown.least_transmittance()};
  if (const Scene* scene = model.scene()) {
    summary.training_photos = std::ranges::count(scene->frames, Split::kTrain, &Frame::split);
    summary.has_depth = std::ranges::any_of(
        scene->frames, [](const Frame& frame) { return !frame.depth.depths.empty(); });
    summary.held_out_photos = unseen_views(shown, scene).size();
  }
  if (auto* const trainable = model.as<Trainable>()) {
    const Workspace& workspace = trainable->workspace();
    summary.photo_source = find_photo_source(workspace, summary.setup.snapshot);
    summary.left_out = noted_left_out(workspace);
    if (const auto kept = read_note(workspace, kKeptWorkNote); !kept.is_null())
      summary.kept_work = kept.dump();
  }
  if (const auto* testbed = model.as<Testbed>()) {
    summary.layer_sizes = testbed->layer_sizes();
    list_config_keys("", nlohmann::json::parse(testbed->config()), summary.config);
  }
  try {
    job::SaveSnapshot{model.name() + ".ingp"}.outputs(model);
  } catch (const Error& error) {
    summary.instant_ngp_obstacle = error.what();
  }
  return std::make_shared<const ModelSummary>(std::move(summary));
}

}  // namespace hashlight::live
