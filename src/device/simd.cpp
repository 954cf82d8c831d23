#include "device/simd.h"

#include <cstdlib>

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace hashlight::cpu {

#ifdef __x86_64__

bool uses_avx2() {
  static const bool usable = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                             std::getenv("HASHLIGHT_NO_AVX2") == nullptr;
  return usable;
}

std::string instruction_set() { return uses_avx2() ? "AVX2" : "SSE2"; }

FlushDenormals::FlushDenormals() : saved_mode_(_mm_getcsr()) {
  _mm_setcsr(saved_mode_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}

FlushDenormals::~FlushDenormals() { _mm_setcsr(saved_mode_); }

#else

bool uses_avx2() { return false; }
std::string instruction_set() { return "128-bit vectors"; }
FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;

#endif

}  // namespace hashlight::cpu
