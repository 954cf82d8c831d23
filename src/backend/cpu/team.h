#pragma once

#include <atomic>
#include <cstddef>

#include "backend/cpu/simd.h"
#include "core/math.h"

namespace hashlight::cpu {

/// The indices from `begin` up to `end`.
struct Range {
  std::size_t begin = 0, end = 0;

  int size() const { return static_cast<int>(end - begin); }
};

/// The threads that do the backend's work, as many as OpenMP offers. They are known as workers
/// 0 to `size()` − 1, so that each can have scratch memory of its own.
class Team {
 public:
  Team() {
    int threads = 0;
#pragma omp parallel reduction(+ : threads)
    ++threads;
    size_ = threads;
  }

  int size() const { return size_; }

  /// Calls `work(worker)` for all workers at once.
  template <typename Work>
  void each(const Work& work) const {
#pragma omp parallel for num_threads(size_) schedule(static, 1)
    for (int worker = 0; worker < size_; ++worker) {
      const FlushDenormals flush;
      work(worker);
    }
  }

  /// Cuts `count` indices into ranges of `chunk`, and calls `work(range, worker)` for each on
  /// whichever worker is free. So the result must not depend on who did what.
  template <typename Work>
  void share(std::size_t count, std::size_t chunk, const Work& work) const {
    std::atomic<std::size_t> next = 0;
    each([&](int worker) {
      for (std::size_t begin = 0; (begin = next.fetch_add(chunk)) < count;) {
        work(Range{begin, lesser(begin + chunk, count)}, worker);
      }
    });
  }

 private:
  int size_ = 1;
};

}  // namespace hashlight::cpu
