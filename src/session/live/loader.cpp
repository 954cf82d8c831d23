#include "session/live/loader.h"

#include "core/fail.h"
#include "core/names.h"
#include "hashlight/files.h"
#include "session/options_as_saved.h"

namespace hashlight::live {

Loader::Loader(command::Open open, TestbedSetup current, CaptureOptions capture)
    : watch_("Opening " + open.files.front().filename().string()),
      result_(std::async(std::launch::async, &Loader::load, this, std::move(open),
                         std::move(current), std::move(capture))) {}

bool Loader::ready() const {
  return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

Loaded Loader::load(command::Open open, TestbedSetup setup, const CaptureOptions& capture) {
  const auto read_scene = [&](const std::filesystem::path& path) {
    SceneOptions options = open.options;
    options.progress = [this](std::string_view stage, double share) { watch_.hear(stage, share); };
    auto scene = without_photos(std::make_shared<const Scene>(open_scene(path, options, capture)),
                                open.left_out);
    print_loader_notes(*scene);
    return scene;
  };
  if (open.then_train) {
    return {.options = open.options,
            .photos = read_scene(open.files.front()),
            .then_train = *open.then_train};
  }

  Inputs inputs;
  std::optional<LinearImage> environment;
  for (const std::filesystem::path& file : open.files) {
    if (extension_of(file) == ".hdr" || extension_of(file) == ".exr") {
      environment = load_environment(file);
    } else {
      inputs.add(file);
    }
  }
  if (inputs.scene.empty() && inputs.snapshot.empty() && inputs.network.empty()) {
    return {std::nullopt, inputs.camera_path, std::move(environment)};
  }

  setup.snapshot = inputs.snapshot;
  if (!inputs.snapshot.empty()) {
    // It has its own config, and the open photos may be of something else.
    setup.scene = nullptr;
    setup.network.clear();
    setup.overrides.clear();
  }
  if (!inputs.network.empty()) setup.network = inputs.network;
  if (open.as_saved) open.options = options_as_saved(inputs, open.options);
  if (!inputs.scene.empty()) setup.scene = read_scene(inputs.scene);
  if (!setup.scene && setup.snapshot.empty()) {
    fail("{}: a network config needs photos to train on; drop it together with a scene",
         inputs.network);
  }
  check_model(setup);
  return {setup, inputs.camera_path, std::move(environment), open.options};
}

}  // namespace hashlight::live
