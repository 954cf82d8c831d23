#pragma once

#include <cmath>
#include <memory>

#include "hashlight/testbed.h"
#include "support/files.h"

namespace hashlight::testing {

/// A rough model of the demo scene, in the CPU's default network.
inline std::unique_ptr<Testbed> rough_demo_model(int steps) {
  auto testbed = std::make_unique<Testbed>(
      TestbedSetup{.backend = BackendChoice::kCpu,
                   .scene = std::make_shared<Scene>(load_scene(demo_dir(), {.downscale = 8})),
                   .overrides = {"training.batch_size=4096", "marching.occupancy_resolution=32"}});
  testbed->set_budget({.steps = steps});
  while (testbed->train(1)) {
  }
  return testbed;
}

/// The root of the mean square difference of colour.
inline double difference(const Picture& a, const Picture& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const Vec3 miss = a.pixels[i].rgb - b.pixels.at(i).rgb;
    sum += dot(miss, miss);
  }
  return std::sqrt(sum / (3.0 * a.width * a.height));
}

inline Picture picture_of(const Photo& photo) {
  Picture picture{photo.width, photo.height, {}};
  for (int i = 0; i < photo.width * photo.height; ++i) {
    picture.pixels.push_back(photo.at(i % photo.width, i / photo.width));
  }
  return picture;
}

}  // namespace hashlight::testing
