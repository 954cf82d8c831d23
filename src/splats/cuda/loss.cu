// A block blurs one channel of a patch in shared memory, first across and then down.
#include "device/cuda/warp.cuh"
#include "splats/cuda/loss.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

constexpr int kPatch = 32, kWithMargin = kPatch + 2 * kWindowRadius;
/// A thread finds this many neighbouring means, so that it reads each value once for them all.
constexpr int kRun = 4, kRuns = kPatch / kRun;
constexpr int kThreads = round_up(kWithMargin * kRuns, kWarp);

struct Run {
  Quad means[kRun];

  /// Of values that lie `stride` apart.
  __device__ static Run from(const Quad* first, int stride) {
    Quad values[kWindow + kRun - 1];
#pragma unroll
    for (int i = 0; i < kWindow + kRun - 1; ++i) values[i] = first[i * stride];
    Run run;
#pragma unroll
    for (int i = 0; i < kRun; ++i) run.means[i] = window_mean(&values[i], 1);
    return run;
  }
};

/// Calls `use(pixel, mean)` with the window's mean of `load(pixel)` around each pixel of the patch.
template <typename Load, typename Use>
__device__ void blur_patch(const FrameView& picture, const Load& load, const Use& use) {
  constexpr int kPitch = kWithMargin + 1;  // Odd, so that a column covers all banks.
  __shared__ Quad patch[kWithMargin][kPitch];
  const int left = static_cast<int>(blockIdx.x) * kPatch;
  const int top = static_cast<int>(blockIdx.y) * kPatch;
  const auto thread = static_cast<int>(threadIdx.x);
  // Each thread stays in one column for loading, and in one row for the blur across.
  const int line = thread % kWithMargin, first = thread / kWithMargin;
  const bool works = first < kRuns;
#pragma unroll
  for (int part = 0; part < divide_up(kWithMargin, kRuns); ++part) {
    const int row = first + part * kRuns;
    const int x = left + line - kWindowRadius, y = top + row - kWindowRadius;
    const bool inside = x >= 0 && x < picture.width && y >= 0 && y < picture.height;
    if (works && row < kWithMargin) {
      patch[row][line] = inside ? load(y * picture.width + x) : Quad{};
    }
  }
  __syncthreads();
  const Run across = works ? Run::from(&patch[line][first * kRun], 1) : Run{};
  __syncthreads();
#pragma unroll
  for (int i = 0; works && i < kRun; ++i) patch[line][first * kRun + i] = across.means[i];
  __syncthreads();
  if (thread >= kPatch * kRuns) return;
  const int column = thread % kPatch, row = thread / kPatch * kRun;
  const Run down = Run::from(&patch[row][column], kPitch);
#pragma unroll
  for (int i = 0; i < kRun; ++i) {
    const int x = left + column, y = top + row + i;
    if (x < picture.width && y < picture.height) use(y * picture.width + x, down.means[i]);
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
                  Tally* tally) {
  const auto channel = static_cast<int>(blockIdx.z);
  const int plane = channel * picture.width * picture.height;
  float drawn = 0, wanted = 0, error = 0;
  blur_patch(
      picture, [&](int i) { return slopes[plane + i]; },
      [&](int i, const Quad& blurred) {
        const Comparison at = target.compare(picture.pixels, i, channel);
        gradient[plane + i] = target.gradient(at, blurred);
        drawn += at.drawn;
        wanted += at.wanted;
        error += square(at.drawn - at.wanted);
      });
  block_add(&tally->drawn[channel], drawn);
  block_add(&tally->wanted[channel], wanted);
  block_add(&tally->squared_error, error / (3.0F * picture.width * picture.height));
}

}  // namespace

void Loss::compare(Queue& queue, const FrameView& picture, const Target& target) {
  const std::size_t values = std::size_t{3} * picture.width * picture.height;
  slopes_.reserve(values);
  gradient_.reserve(values);
  const LaunchSize patches{
      dim3(divide_up(picture.width, kPatch), divide_up(picture.height, kPatch), 3), kThreads};
  queue.launch("ssim", find_ssim_slopes, patches, picture, target, slopes_.data());
  queue.launch("loss", find_gradient, patches, picture, target, slopes_.data(), gradient_.data(),
               tally_.start(queue));
  tally_.send(queue);
}

}  // namespace hashlight::splats::gpu
