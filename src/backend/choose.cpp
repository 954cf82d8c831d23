#include "backend/choose.h"

#include "core/fail.h"

namespace hashlight {

#ifndef HASHLIGHT_WITH_CUDA
std::string start_cuda() { return "this build has no CUDA backend"; }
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
  if (choice == BackendChoice::kAuto) {
    return {obstacle.empty(), obstacle.empty() ? "an NVIDIA GPU is present" : obstacle};
  }
  if (!obstacle.empty()) fail("--backend cuda: {}; use --backend cpu", obstacle);
  return {true, ""};
}

}  // namespace hashlight
