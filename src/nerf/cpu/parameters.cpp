#include "nerf/cpu/parameters.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace hashlight::cpu {
namespace {

float* allocate_floats(std::size_t count) {
  constexpr std::size_t kHugePage = 2 << 20;
  const std::size_t bytes = round_up(count * sizeof(float), kHugePage);
  void* memory = std::aligned_alloc(kHugePage, bytes);
  if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);  // Only advice: small pages work too.
#endif
  return static_cast<float*>(memory);
}

}  // namespace

WeightArray::WeightArray(std::size_t size)
    : size_(size), values_(allocate_floats(size), &std::free) {}

void WeightArray::assign(std::span<const float> values) {
  std::fill(std::ranges::copy(values, data()).out, data() + size_, 0.0F);
}

Parameters::Parameters(const Model& model)
    : averaged(model.weights.size()),
      latest(model.weights.size()),
      gradients(model.weights.size()),
      first_moments(model.weights.size()),
      second_moments(model.weights.size()) {
  write(model);
}

void Parameters::write(const Model& model) {
  const OptimizerState fresh;
  const OptimizerState& state = model.optimizer ? *model.optimizer : fresh;
  averaged.assign(model.weights);
  latest.assign(model.optimizer ? state.weights : model.weights);
  gradients.assign({});
  first_moments.assign(state.first_moments);
  second_moments.assign(state.second_moments);
}

}  // namespace hashlight::cpu
