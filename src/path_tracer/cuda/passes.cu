#include "path_tracer/cuda/launch.cuh"

namespace hashlight::tracing {

template void launch(cuda::Queue&, const Forward&, std::uint32_t, unsigned long long*);
template void launch(cuda::Queue&, const Backward&, std::uint32_t, unsigned long long*);

}  // namespace hashlight::tracing
