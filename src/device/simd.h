// Portable vectors, and the choice of instruction set at run time.
#pragma once

#include <cstring>
#include <string>
#include <type_traits>

namespace hashlight::cpu {

template <int N>
using Constant = std::integral_constant<int, N>;

template <int N>
struct VectorOf {
  using Type [[gnu::vector_size(N * sizeof(float))]] = float;
};

/// `N` floats with arithmetic operators.
template <int N>
using Floats = typename VectorOf<N>::Type;

template <int N>
Floats<N> load(const float* from) {
  Floats<N> vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <typename Vector>
void store(float* to, Vector vector) {
  std::memcpy(to, &vector, sizeof vector);
}

template <int N>
void add_to(float* to, Floats<N> vector) {
  store(to, load<N>(to) + vector);
}

/// Whether the processor has AVX2 and FMA, and the environment has no `HASHLIGHT_NO_AVX2`.
bool uses_avx2();
std::string instruction_set();

#ifdef __x86_64__
template <typename Kernel>
[[gnu::flatten, gnu::target("avx2,fma")]] void run_with_avx2(const Kernel& kernel) {
  kernel(Constant<8>{});
}
#endif

/// Calls `kernel(lanes)`, compiled for the widest vectors that the processor has. That covers all
/// the inline code that it calls, the model's formulas included.
template <typename Kernel>
void with_simd(const Kernel& kernel) {
#ifdef __x86_64__
  if (uses_avx2()) return run_with_avx2(kernel);
#endif
  kernel(Constant<4>{});
}

/// Treats denormal numbers as zero on this thread while it lives. The weights of a dead neuron
/// decay into them, and on many x86 processors each use would then cost a hundred cycles.
class FlushDenormals {
 public:
  FlushDenormals();
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals();

 private:
  unsigned saved_mode_ = 0;
};

}  // namespace hashlight::cpu
