#include "nerf/backend.h"

namespace hashlight {

std::unique_ptr<Backend> make_backend([[maybe_unused]] const ChosenBackend& chosen,
                                      const Model& model) {
#ifdef HASHLIGHT_WITH_CUDA
  if (chosen.cuda) return make_cuda_backend(model);
#endif
  return make_cpu_backend(model);
}

}  // namespace hashlight
