#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <vector>

#include "viewer/messages.h"

namespace hashlight {

/// Reads dropped files on a thread of its own. Destroying it cancels the reading.
class Loader {
 public:
  /// A scene or a snapshot starts afresh with the settings of `current`. A network config alone
  /// applies to the scene of `current`. `files` must not be empty.
  Loader(std::vector<std::filesystem::path> files, TestbedSetup current, SceneOptions options);
  ~Loader() { cancelled_ = true; }

  LoadProgress progress() const { return {name_, share_}; }
  bool ready() const;
  /// Throws what the reading threw.
  TestbedSetup take() { return result_.get(); }

 private:
  TestbedSetup load(const std::vector<std::filesystem::path>& files, TestbedSetup setup,
                    SceneOptions options);

  std::string name_;
  std::atomic<float> share_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<TestbedSetup> result_;  ///< Last, so that the thread ends before the rest goes.
};

}  // namespace hashlight
