#pragma once

#include <filesystem>
#include <future>

#include "hashlight/capture.h"
#include "hashlight/linear_image.h"
#include "session/live/messages.h"

namespace hashlight::live {

struct Loaded {
  std::optional<TestbedSetup> setup;  ///< Nothing, if the current model stays.
  std::filesystem::path camera_path;
  std::optional<LinearImage> environment;  ///< For the mesh that is open, or that `setup` opens.
  SceneOptions options;                    ///< That the scene was loaded with.
  std::shared_ptr<const Scene> photos;     ///< For the current model to train on.
  command::Train then_train{};
};

/// Reads files on a thread of its own. Destroying it cancels the reading.
class Loader {
 public:
  /// A scene or a snapshot starts afresh with the settings of `current`. A network config alone
  /// applies to the scene of `current`. There must be a file to open.
  Loader(command::Open open, TestbedSetup current, CaptureOptions capture);
  ~Loader() { watch_.cancel(); }

  TaskProgress progress() const { return watch_.progress(); }
  bool ready() const;
  /// Throws what the reading threw.
  Loaded take() { return result_.get(); }

 private:
  Loaded load(command::Open open, TestbedSetup setup, const CaptureOptions& capture);

  TaskWatch watch_;
  std::future<Loaded> result_;  ///< Last, so that the thread ends before the rest goes.
};

}  // namespace hashlight::live
