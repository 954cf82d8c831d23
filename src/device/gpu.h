// The process's one GPU, behind hashlight/gpu.h.
#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "hashlight/gpu.h"

namespace hashlight {

struct GpuCensus {
  int count = 0;
  std::string obstacle;  ///< Why there are none.
};

/// Starts the driver, but creates no context.
GpuCensus count_gpus();

/// A choice that may change until the first work on the GPU settles it. Any thread may use it.
class GpuChoice {
 public:
  static GpuChoice& of_process();

  /// Throws `Error`, and changes nothing, if `census` has no such GPU or another one is settled.
  void choose(int index, const GpuCensus& census);
  std::optional<int> chosen() const;
  /// The GPU in use from now on: the chosen one, or else the first `fallback` that was given.
  int settle(int fallback);

 private:
  mutable std::mutex mutex_;
  std::optional<int> chosen_, in_use_;
};

}  // namespace hashlight
