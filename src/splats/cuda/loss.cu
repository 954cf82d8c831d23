// A block blurs one channel of a patch in shared memory, first across and then down.
#include "device/cuda/warp.cuh"
#include "splats/cuda/loss.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

constexpr int kPatchWidth = 32, kPatchHeight = 16, kThreads = 256;

/// Calls `use(pixel, mean)` with the window's mean of `load(pixel)` around each pixel of the patch.
template <typename Load, typename Use>
__device__ void blur_patch(const FrameView& picture, const Load& load, const Use& use) {
  constexpr int kWide = kPatchWidth + 2 * kWindowRadius, kHigh = kPatchHeight + 2 * kWindowRadius;
  __shared__ Quad loaded[kHigh * kWide];
  __shared__ Quad across[kHigh * kPatchWidth];
  const int left = static_cast<int>(blockIdx.x) * kPatchWidth;
  const int top = static_cast<int>(blockIdx.y) * kPatchHeight;
  for (int i = static_cast<int>(threadIdx.x); i < kHigh * kWide; i += kThreads) {
    const int x = left + i % kWide - kWindowRadius, y = top + i / kWide - kWindowRadius;
    const bool inside = x >= 0 && x < picture.width && y >= 0 && y < picture.height;
    loaded[i] = inside ? load(y * picture.width + x) : Quad{};
  }
  __syncthreads();
  for (int i = static_cast<int>(threadIdx.x); i < kHigh * kPatchWidth; i += kThreads) {
    across[i] = window_mean(&loaded[i / kPatchWidth * kWide + i % kPatchWidth], 1);
  }
  __syncthreads();
  for (int i = static_cast<int>(threadIdx.x); i < kPatchHeight * kPatchWidth; i += kThreads) {
    const int x = left + i % kPatchWidth, y = top + i / kPatchWidth;
    if (x < picture.width && y < picture.height) {
      use(y * picture.width + x, window_mean(&across[i], kPatchWidth));
    }
  }
}

__global__ void __launch_bounds__(kThreads)
    find_ssim_slopes(FrameView picture, Target target, Quad* slopes) {
  const auto channel = static_cast<int>(blockIdx.z);
  const int plane = channel * picture.width * picture.height;
  blur_patch(
      picture, [&](int i) { return target.compare(picture.pixels, i, channel).moments(); },
      [&](int i, const Quad& means) { slopes[plane + i] = ssim_slopes(means); });
}

__global__ void __launch_bounds__(kThreads)
    find_gradient(FrameView picture, Target target, const Quad* slopes, float* gradient,
                  float* squared_error) {
  const auto channel = static_cast<int>(blockIdx.z);
  const int plane = channel * picture.width * picture.height;
  float error = 0;
  blur_patch(
      picture, [&](int i) { return slopes[plane + i]; },
      [&](int i, const Quad& blurred) {
        const Comparison at = target.compare(picture.pixels, i, channel);
        gradient[plane + i] = target.gradient(at, blurred);
        error += square(at.drawn - at.wanted);
      });
  block_add(squared_error, error / (3.0F * picture.width * picture.height));
}

}  // namespace

void Loss::compare(Queue& queue, const FrameView& picture, const Target& target) {
  const std::size_t values = std::size_t{3} * picture.width * picture.height;
  slopes_.reserve(values);
  gradient_.reserve(values);
  queue.clear(squared_error_.data());
  const LaunchSize patches{
      dim3(divide_up(picture.width, kPatchWidth), divide_up(picture.height, kPatchHeight), 3),
      kThreads};
  queue.launch("ssim", find_ssim_slopes, patches, picture, target, slopes_.data());
  queue.launch("loss", find_gradient, patches, picture, target, slopes_.data(), gradient_.data(),
               squared_error_.data());
}

}  // namespace hashlight::splats::gpu
