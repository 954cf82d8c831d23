#include "viewer/loader.h"

#include "core/fail.h"
#include "hashlight/files.h"

namespace hashlight {

namespace fs = std::filesystem;

Loader::Loader(std::vector<fs::path> files, TestbedSetup current, SceneOptions options)
    : name_(files.front().filename().string()),
      result_(std::async(std::launch::async, &Loader::load, this, std::move(files),
                         std::move(current), std::move(options))) {}

bool Loader::ready() const {
  return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

TestbedSetup Loader::load(const std::vector<fs::path>& files, TestbedSetup setup,
                          SceneOptions options) {
  Inputs inputs;
  for (const fs::path& file : files) inputs.add(file);

  setup.snapshot = inputs.snapshot;
  if (!inputs.snapshot.empty()) {
    // It has its own config, and the open photos may be of something else.
    setup.scene = nullptr;
    setup.network.clear();
    setup.overrides.clear();
  }
  if (!inputs.network.empty()) setup.network = inputs.network;
  if (!inputs.scene.empty()) {
    options.progress = [this](std::string_view /*stage*/, double share) {
      if (cancelled_) fail("{}: loading was cancelled", name_);
      share_ = static_cast<float>(share);
    };
    setup.scene = std::make_shared<const Scene>(load_scene(inputs.scene, options));
    fmt::print(stderr, "{}", loader_notes(*setup.scene));
  }
  if (!setup.scene && setup.snapshot.empty()) {
    fail("{}: a network config needs photos to train on; drop it together with a scene",
         inputs.network);
  }
  return setup;
}

}  // namespace hashlight
