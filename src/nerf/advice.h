#pragma once

#include <string>
#include <vector>

#include "hashlight/testbed.h"

namespace hashlight {

/// Decides when a testbed's user is warned of settings without effect, of a snapshot that is not of
/// its scene, and of a model that does not fit its photos.
class Advice {
 public:
  using Warnings = std::vector<std::string>;

  void on_opening(Testbed& testbed, const TestbedSetup& setup, Warnings& warnings);
  void on_configuring(const std::vector<std::string>& overrides);
  /// After a slice of training that took at least one step.
  void on_training(Testbed& testbed, const Scene& scene, Warnings& warnings);

 private:
  std::int64_t first_step_ = 0;
  bool set_decay_ = false;
  bool judged_open_run_ = false;
};

}  // namespace hashlight
