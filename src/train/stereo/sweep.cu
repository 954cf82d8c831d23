#include "device/cuda/runtime.cuh"
#include "device/cuda/warp.cuh"
#include "train/stereo/sweep.h"

namespace hashlight {
namespace {

__global__ void sweep_kernel(Sweep sweep, const Keypoint* keypoints, int count, float* distances) {
  if (const int i = cuda::thread_index(); i < count) distances[i] = sweep(keypoints[i]);
}

}  // namespace

std::vector<float> sweep_on_gpu(std::span<const StereoView> views, std::span<const float> pixels,
                                std::span<const Keypoint> keypoints) {
  constexpr std::size_t kPerLaunch = 1 << 17;  // A slow card takes a third of a second for these.
  const cuda::Buffer<StereoView> device_views(views);
  const cuda::Buffer<float> device_pixels(pixels), distances(keypoints.size());
  const cuda::Buffer<Keypoint> device_keypoints(keypoints);
  cuda::Queue queue;
  for (std::size_t first = 0; first < keypoints.size(); first += kPerLaunch) {
    const std::size_t count = lesser(kPerLaunch, keypoints.size() - first);
    queue.launch("stereo", sweep_kernel, cuda::threads_for(count, 64),
                 Sweep{device_views.data(), device_pixels.data()}, device_keypoints.data() + first,
                 static_cast<int>(count), distances.data() + first);
  }
  return distances.download();
}

}  // namespace hashlight
