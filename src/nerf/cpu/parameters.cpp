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

WeightArray::WeightArray(std::size_t size, std::span<const float> values)
    : size_(size), values_(allocate_floats(size), &std::free) {
  std::fill(std::ranges::copy(values, data()).out, data() + size, 0.0F);
}

Parameters::Parameters(const Model& model)
    : averaged(model.weights.size(), model.weights),
      latest(model.weights.size(), model.optimizer ? model.optimizer->weights : model.weights),
      gradients(model.weights.size()),
      first_moments(model.weights.size()),
      second_moments(model.weights.size()) {
  if (!model.optimizer) return;
  std::ranges::copy(model.optimizer->first_moments, first_moments.data());
  std::ranges::copy(model.optimizer->second_moments, second_moments.data());
}

}  // namespace hashlight::cpu
