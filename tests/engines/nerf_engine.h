#pragma once

#include "hashlight/testbed.h"

namespace hashlight::testing {

/// A small NeRF, as support/engine_contract.h asks for it. It is on the GPU if there is one.
struct NerfEngine {
  static constexpr int kSteps = 100;

  static TestbedSetup setup(std::shared_ptr<const Scene> scene,
                            std::vector<std::string> overrides = {}) {
    overrides.insert(overrides.end(),
                     {"training.batch_size=4096", "marching.occupancy_resolution=32"});
    return {.scene = std::move(scene), .network = "cpu", .overrides = std::move(overrides)};
  }
  static std::unique_ptr<Testbed> make(std::shared_ptr<const Scene> scene,
                                       std::vector<std::string> overrides = {}) {
    return std::make_unique<Testbed>(setup(std::move(scene), std::move(overrides)));
  }
  static std::unique_ptr<Testbed> open(const std::filesystem::path& snapshot,
                                       std::shared_ptr<const Scene> scene) {
    return std::make_unique<Testbed>(TestbedSetup{.scene = std::move(scene), .snapshot = snapshot});
  }
};

}  // namespace hashlight::testing
