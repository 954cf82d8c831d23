#include "nerf/parts/passes.h"

#include "core/fail.h"
#include "device/choose.h"
#include "nerf/model/backend_network.h"

namespace hashlight {

Processors::Processors(const Config& config) : layout_(config, 1), cpu_(make_cpu_passes(layout_)) {}

Passes& Processors::passes_for(std::span<const Vec3> points, Stream stream) {
  constexpr std::size_t kMostPoints = 1 << 26;  // The kernels index their rows with 32 bits.
  if (points.size() > kMostPoints) {
    fail("{} points are too many for one call; give up to {} at a time", points.size(),
         kMostPoints);
  }
  if (!stream.cuda) {
    check_points(points);
    return *cpu_;
  }
  const std::scoped_lock lock(starting_);
  if (cuda_) return *cuda_;
  if (const std::string obstacle = start_cuda(); !obstacle.empty()) {
    fail("cannot work on a GPU's arrays: {}", obstacle);
  }
#ifdef HASHLIGHT_WITH_CUDA
  cuda_ = make_cuda_passes(layout_);
#endif
  return *cuda_;
}

void check_array_size(std::string_view name, std::size_t given, std::size_t needed) {
  if (given != needed) fail("{} has {} values, but needs {}", name, given, needed);
}

void check_gradient_size(std::string_view name, std::size_t given, std::size_t needed) {
  if (given > 0) check_array_size(fmt::format("the gradient of {}", name), given, needed);
}

}  // namespace hashlight
