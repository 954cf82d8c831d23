#include "path_tracer/cuda/launch.cuh"

namespace hashlight::tracing {

template void launch(cuda::Queue&, const Interior&, std::uint32_t, unsigned long long*);
template void launch(cuda::Queue&, const EdgeSamples<Silhouettes>&, std::uint32_t,
                     unsigned long long*);
template void launch(cuda::Queue&, const EdgeSamples<Shadows>&, std::uint32_t, unsigned long long*);

}  // namespace hashlight::tracing
