// Hints on how to compile and schedule code that both processors run. None changes a result.
#pragma once

#include "hashlight/vec.h"

#ifdef __CUDACC__
/// For a large function that would otherwise be compiled again for each of its callers.
#define HL_OUT_OF_LINE inline __host__ __device__ __noinline__
#else
#define HL_OUT_OF_LINE [[gnu::noinline]] inline
#endif

/// Keeps CUDA from unrolling the loop that follows.
#ifdef __CUDA_ARCH__
#define HL_ROLLED _Pragma("unroll 1")
#else
#define HL_ROLLED
#endif

/// Asks for the CPU's vector instructions in the loop that follows.
#ifdef __CUDACC__
#define HL_SIMD
#else
#define HL_SIMD _Pragma("omp simd")
#endif

namespace hashlight::tracing {

/// Brings the threads of a warp back together, all of which must call it.
HL_HOST_DEVICE void rejoin_warp() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

}  // namespace hashlight::tracing
