#include "device/cuda/warp.cuh"
#include "splats/cuda/optimizer.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

__global__ void update_splats(const __grid_constant__ SplatView view, UpdatePlan plan,
                              TrainingArrays arrays, const Footprint* footprints,
                              FootprintGradient* gradients, int count) {
  const int i = thread_index();
  if (i >= count || gradients[i].weight == 0) return;
  const FootprintGradient gradient = gradients[i];
  update_splat(view, plan, arrays, i, footprints[i].color, gradient);
  gradients[i] = {};
}

__global__ void reset_usage(Usage* usage, int count) {
  if (const int i = thread_index(); i < count) usage[i] = {0, 0, 0, usage[i].age};
}

__global__ void split_splats(TrainingArrays arrays, const Transfer* splits, int count) {
  if (const int i = thread_index(); i < count) split_splat(arrays, splits[i]);
}

__global__ void move_splats(TrainingArrays arrays, const Transfer* moves, int count) {
  if (const int i = thread_index(); i < count) move_splat(arrays, moves[i]);
}

}  // namespace

Optimizer::Optimizer(Queue& queue, Splat* splats, int capacity)
    : queue_(queue),
      first_moments_(capacity),
      second_moments_(capacity),
      usage_(capacity),
      gradients_(capacity),
      transfers_(capacity),
      arrays_{splats, first_moments_.data(), second_moments_.data(), usage_.data()} {
  queue.clear(first_moments_.data(), capacity);
  queue.clear(second_moments_.data(), capacity);
  queue.clear(usage_.data(), capacity);
  queue.clear(gradients_.data(), capacity);
}

void Optimizer::update(const SplatView& view, const UpdatePlan& plan, const Footprint* footprints,
                       int count) {
  queue_.launch("update", update_splats, threads_for(count, 64), view, plan, arrays_, footprints,
                gradients_.data(), count);
}

void Optimizer::take_usage(std::span<Usage> usage) {
  usage_.download(usage);
  queue_.launch("regrow", reset_usage, threads_for(usage.size()), usage_.data(),
                static_cast<int>(usage.size()));
}

void Optimizer::regrow(const Regrowth& regrowth) {
  const auto apply = [&](auto kernel, const std::vector<Transfer>& transfers) {
    transfers_.upload(transfers);
    queue_.launch("regrow", kernel, threads_for(transfers.size()), arrays_, transfers_.data(),
                  static_cast<int>(transfers.size()));
  };
  apply(split_splats, regrowth.splits);
  apply(move_splats, regrowth.moves);
}

}  // namespace hashlight::splats::gpu
