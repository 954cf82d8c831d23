#include "viewer/worker/open_model.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "hashlight/evaluation.h"
#include "hashlight/files.h"

namespace hashlight::viewer {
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
  const Testbed& testbed = *model.testbed;
  ModelSummary summary{.serial = serial,
                       .name = model_name(model.setup),
                       .setup = model.setup,
                       .device = testbed.device(),
                       .can_train = testbed.can_train(),
                       .framing = testbed.framing(),
                       .home_view = testbed.home_view(),
                       .bounds = testbed.bounds(),
                       .first_crop = testbed.crop(),
                       .layer_sizes = testbed.layer_sizes()};
  if (const auto& scene = model.setup.scene) {
    summary.training_photos = std::ranges::count(scene->frames, Split::kTrain, &Frame::split);
    summary.has_depth = std::ranges::any_of(
        scene->frames, [](const Frame& frame) { return !frame.depth.depths.empty(); });
    summary.held_out_photos = held_out_frames(*scene).size();
  }
  list_config_keys("", nlohmann::json::parse(testbed.config()), summary.config);
  return std::make_shared<const ModelSummary>(std::move(summary));
}

}  // namespace hashlight::viewer
