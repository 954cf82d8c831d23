#include "device/gpu.h"

#include "core/fail.h"

namespace hashlight {

#ifndef HASHLIGHT_WITH_CUDA
GpuCensus count_gpus() { return {0, "this build has no CUDA backend"}; }
#endif

GpuChoice& GpuChoice::of_process() {
  static GpuChoice choice;
  return choice;
}

void GpuChoice::choose(int index, const GpuCensus& census) {
  if (census.count == 0) fail("there is no GPU {}: {}", index, census.obstacle);
  if (index < 0 || index >= census.count) {
    fail("there is no GPU {}: CUDA offers {}", index,
         census.count == 1 ? "only GPU 0" : fmt::format("GPUs 0 to {}", census.count - 1));
  }
  const std::scoped_lock lock(mutex_);
  if (in_use_ && *in_use_ != index) {
    fail("cannot use GPU {}: this process already works on GPU {}; start a process for each GPU",
         index, *in_use_);
  }
  chosen_ = index;
}

std::optional<int> GpuChoice::chosen() const {
  const std::scoped_lock lock(mutex_);
  return chosen_;
}

int GpuChoice::settle(int fallback) {
  const std::scoped_lock lock(mutex_);
  if (!in_use_) in_use_ = chosen_.value_or(fallback);
  return *in_use_;
}

int gpu_count() { return count_gpus().count; }
void use_gpu(int index) { GpuChoice::of_process().choose(index, count_gpus()); }
std::optional<int> chosen_gpu() { return GpuChoice::of_process().chosen(); }

}  // namespace hashlight
