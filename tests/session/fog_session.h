// Sessions on the fog scene, with a model that fails when told to.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "cli/fog_scene.h"
#include "session/session.h"

namespace hashlight::testing {

inline TestbedSetup fog_setup(const std::filesystem::path& scene, int holdout = 0) {
  return {.backend = BackendChoice::kCpu,
          .scene = std::make_shared<Scene>(load_scene(scene, {.holdout = holdout})),
          .overrides = {"training.batch_size=1024", "marching.occupancy_resolution=32",
                        "encoding.log2_hashmap_size=12"}};
}

/// What goes wrong with the models of a test.
struct Troubles {
  std::atomic<std::int64_t> full_from_step = INT64_MAX;  ///< Training then runs out of memory.
  std::atomic<bool> surfaces_fail = false, surfaces_are_slow = false;
  std::atomic<int> loads_to_fail = 0;
  std::atomic<int> models = 0;  ///< That exist.
  std::atomic<int> most_models = 0;
};

class TroubledModel final : public Testbed {
 public:
  TroubledModel(const TestbedSetup& setup, Troubles& troubles)
      : Testbed(setup), troubles_(troubles) {
    troubles_.most_models = std::max(troubles_.most_models.load(), ++troubles_.models);
  }
  ~TroubledModel() override { --troubles_.models; }

  bool train(double /*seconds*/) override {
    if (stats().step >= troubles_.full_from_step) throw std::bad_alloc();
    return Testbed::train(0);
  }

  SurfaceMap render_surface(const Camera& camera, const RenderOptions& options) override {
    if (troubles_.surfaces_fail) throw std::bad_alloc();
    if (troubles_.surfaces_are_slow) std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return Testbed::render_surface(camera, options);
  }

 private:
  Troubles& troubles_;
};

inline auto troubled_loader(Troubles& troubles) {
  return [&troubles](const TestbedSetup& setup) -> std::unique_ptr<Renderable> {
    if (troubles.loads_to_fail > 0 && troubles.loads_to_fail-- > 0) throw Error("the card is full");
    if (holds_mesh(setup.snapshot)) return load_model(setup);
    return std::make_unique<TroubledModel>(setup, troubles);
  };
}

inline std::int64_t step_of(const std::filesystem::path& snapshot) {
  return Testbed({.backend = BackendChoice::kCpu, .snapshot = snapshot}).stats().step;
}

inline std::vector<std::filesystem::path> snapshots_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(folder, missing)) {
    if (entry.path().extension() == ".hlight") files.push_back(entry.path());
  }
  return files;
}

}  // namespace hashlight::testing
