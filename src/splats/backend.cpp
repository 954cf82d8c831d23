#include "splats/backend.h"

namespace hashlight::splats {

std::unique_ptr<SplatBackend> make_splat_backend([[maybe_unused]] const ChosenBackend& chosen) {
#ifdef HASHLIGHT_WITH_CUDA
  if (chosen.cuda) return make_cuda_backend();
#endif
  return make_cpu_backend();
}

}  // namespace hashlight::splats
