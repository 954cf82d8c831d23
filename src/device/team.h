#pragma once

#include "device/parallel.h"
#include "device/simd.h"

namespace hashlight::cpu {

/// The threads of a CPU backend. They are known as workers 0 to `size()` − 1, so that each can have
/// scratch memory of its own, and they treat denormal numbers as zero.
class Team {
 public:
  int size() const { return size_; }

  /// Calls `work(worker)` for all workers at once.
  template <typename Work>
  void each(const Work& work) const {
    on_threads(size_, [&](int worker, const std::atomic<bool>& /*failed*/) {
      const FlushDenormals flush;
      work(worker);
    });
  }

  /// As `parallel_ranges`, so the result must not depend on who did what.
  template <typename Work>
  void share(std::size_t count, std::size_t chunk, const Work& work) const {
    parallel_ranges(count, chunk, size_, [&](IndexRange range, int worker) {
      const FlushDenormals flush;
      work(range, worker);
    });
  }

 private:
  int size_ = thread_count();
};

}  // namespace hashlight::cpu
