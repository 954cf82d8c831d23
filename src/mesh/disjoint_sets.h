#pragma once

#include <atomic>
#include <cstdint>
#include <numeric>
#include <vector>

#include "device/parallel.h"

namespace hashlight {

/// Connected components, by union and find, for any number of threads at once. A parent is never
/// greater than its child, so no order of events can make a cycle.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(large_vector<std::uint32_t>(count)) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// The least member of the set of `member`.
  std::uint32_t root(std::uint32_t member) {
    for (;;) {
      const std::uint32_t above = parent(member).load(kRelaxed);
      const std::uint32_t higher = parent(above).load(kRelaxed);
      if (higher == above) return above;
      parent(member).store(higher, kRelaxed);
      member = higher;
    }
  }

  void join(std::uint32_t a, std::uint32_t b) {
    for (;;) {
      a = root(a);
      b = root(b);
      std::uint32_t child = greater(a, b);
      if (a == b || parent(child).compare_exchange_weak(child, lesser(a, b), kRelaxed)) return;
    }
  }

 private:
  static constexpr std::memory_order kRelaxed = std::memory_order_relaxed;

  std::atomic_ref<std::uint32_t> parent(std::uint32_t member) {
    return std::atomic_ref(parents_[member]);
  }

  std::vector<std::uint32_t> parents_;
};

}  // namespace hashlight
