#include "backend/choose.h"

#include "core/fail.h"

namespace hashlight {

#ifndef HASHLIGHT_WITH_CUDA
std::string start_cuda() { return "this build has no CUDA backend"; }
std::size_t cuda_memory_bytes() { return 0; }
#endif

std::unique_ptr<Backend> ChosenBackend::make(const Model& model) const {
#ifdef HASHLIGHT_WITH_CUDA
  if (cuda) return make_cuda_backend(model);
#endif
  return make_cpu_backend(model);
}

ChosenBackend choose_backend(BackendChoice choice) {
  if (choice == BackendChoice::kCpu) return {};
  const std::string obstacle = start_cuda();
  const bool asked = choice == BackendChoice::kCuda;
  if (obstacle.empty()) return {true, asked ? "" : "an NVIDIA GPU is present", cuda_memory_bytes()};
  if (asked) fail("--backend cuda: {}; use --backend cpu", obstacle);
  return {false, obstacle};
}

}  // namespace hashlight
