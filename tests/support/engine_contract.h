// What every engine owes to the code that takes it as a `Renderable`, a `Field` or a `Trainable`.
// An engine's tests instantiate the suite of each interface that it has:
//
//   struct MyEngine {
//     /// A small model of the scene. If it is `Trainable`, it has taken no step yet.
//     static std::unique_ptr<MyModel> make(std::shared_ptr<const Scene> scene);
//     /// For a `Trainable`: a snapshot with its scene, which may be null, and the steps after
//     which
//     /// the model roughly shows the demo scene.
//     static std::unique_ptr<MyModel> open(const path& snapshot, std::shared_ptr<const Scene>
//     scene); static constexpr int kSteps = 80;
//   };
//   INSTANTIATE_TYPED_TEST_SUITE_P(My, RenderableContract, MyEngine);
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <concepts>
#include <memory>

#include "hashlight/evaluation.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {

inline void train_for(Trainable& model, int steps) {
  model.set_budget({.steps = steps});
  while (model.train(1)) {
  }
}

inline float largest_difference(const Picture& a, const Picture& b) {
  float largest = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    largest = std::max(largest, length(a.pixels[i].rgb - b.pixels.at(i).rgb));
  }
  return largest;
}

template <typename Engine>
class EngineContract : public ::testing::Test {
 protected:
  /// A model that shows the demo scene.
  auto ready_model() const {
    auto model = Engine::make(scene);
    if constexpr (std::derived_from<typename decltype(model)::element_type, Trainable>) {
      train_for(*model, Engine::kSteps);
    }
    return model;
  }

  const std::shared_ptr<const Scene> scene =
      std::make_shared<Scene>(load_scene(demo_dir(), {.downscale = 8}));
  const Frame& frame = *held_out_frames(*scene).front();
  ScratchDir dir;
};

}  // namespace hashlight::testing
