#include <utility>

#include "splats/cuda/optimizer.cuh"

namespace hashlight::splats::gpu {
namespace {

using namespace hashlight::cuda;

struct TrainingArrays {
  SplatArrays splats;
  Striped<Learning> learning;
};

__global__ void update_splats(const __grid_constant__ SplatView view, UpdatePlan plan,
                              TrainingArrays arrays, const Footprint* footprints,
                              const int* tile_counts, FootprintGradient* gradients, int count) {
  const int i = thread_index();
  if (i >= count || tile_counts[i] == 0) return;
  const FootprintGradient gradient = gradients[i];
  if (gradient.weight == 0) return;
  const Footprint footprint = footprints[i];
  Splat splat = arrays.splats.load(i);
  Learning learning = arrays.learning.load(i);
  gradients[i] = {};
  update_splat(view, plan, footprint, gradient, splat, learning);
  arrays.splats.store(i, splat);
  arrays.learning.store(i, learning);
}

__global__ void judge_splats(Striped<Learning> learning, DensityRules rules, int count,
                             float* urges) {
  if (const int i = thread_index(); i < count) {
    urges[i] = urge_to_split(learning.load(i).usage, rules);
  }
}

__global__ void regrow_splats(TrainingArrays from, const Origin* origins, int count,
                              TrainingArrays to) {
  const int i = thread_index();
  if (i >= count) return;
  Splat splat = from.splats.load(origins[i].parent());
  Learning learning = from.learning.load(origins[i].parent());
  inherit(origins[i], splat.shape, learning);
  to.splats.store(i, splat);
  to.learning.store(i, learning);
}

TrainingArrays arrays_of(const SplatStore& splats, const Buffer<uint4>& learning) {
  return {splats.arrays(), Striped<Learning>(learning)};
}

}  // namespace

Optimizer::Optimizer(Queue& queue, SplatStore& splats, int count, int capacity)
    : queue_(queue),
      splats_(splats),
      learning_(Striped<Learning>::words_for(capacity)),
      next_learning_(learning_.size()),
      gradients_(capacity),
      urges_(capacity),
      origins_(capacity) {
  next_splats_.reserve(capacity);
  splats.copy(queue, count, next_splats_);
  queue.finish();
  std::swap(splats, next_splats_);
  next_splats_.reserve(capacity);
  queue.clear(learning_.data(), learning_.size());
  queue.clear(gradients_.data(), capacity);
}

void Optimizer::update(const SplatView& view, const UpdatePlan& plan, const Footprint* footprints,
                       const int* tile_counts, int count) {
  queue_.launch("update", update_splats, threads_for(count, 64), view, plan,
                arrays_of(splats_, learning_), footprints, tile_counts, gradients_.data(), count);
}

void Optimizer::find_urges(const DensityRules& rules, std::span<float> urges) {
  queue_.launch("regrow", judge_splats, threads_for(urges.size()), Striped<Learning>(learning_),
                rules, static_cast<int>(urges.size()), urges_.data());
  urges_.download(urges);
}

void Optimizer::regrow(std::span<const Origin> origins) {
  origins_.upload(origins);
  queue_.launch("regrow", regrow_splats, threads_for(origins.size(), 128),
                arrays_of(splats_, learning_), origins_.data(), static_cast<int>(origins.size()),
                arrays_of(next_splats_, next_learning_));
  std::swap(splats_, next_splats_);
  std::swap(learning_, next_learning_);
}

}  // namespace hashlight::splats::gpu
