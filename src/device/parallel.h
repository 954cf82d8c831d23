// Loops on all threads whose results do not depend on how many there are.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

#include "math/scalar.h"

namespace hashlight {

/// The threads that loops use: one a core, unless `OMP_NUM_THREADS` says otherwise.
int thread_count();

/// Calls `work(worker, failed)` for each of `workers` at once. The first exception sets `failed`,
/// and is thrown again once all have returned.
void on_threads(int workers, const std::function<void(int, const std::atomic<bool>&)>& work);

/// The indices from `begin` up to `end`.
struct IndexRange {
  std::size_t begin = 0, end = 0;

  int size() const { return static_cast<int>(end - begin); }
};

/// Cuts `count` indices into ranges of `chunk`, and calls `work(range, worker)` for each on
/// whichever of `workers` is free. An exception ends the loop, and reaches the caller.
template <typename Work>
void parallel_ranges(std::size_t count, std::size_t chunk, int workers, const Work& work) {
  std::atomic<std::size_t> next = 0;
  on_threads(count > chunk ? workers : 1, [&](int worker, const std::atomic<bool>& failed) {
    for (std::size_t begin = 0; !failed && (begin = next.fetch_add(chunk)) < count;) {
      work(IndexRange{begin, lesser(begin + chunk, count)}, worker);
    }
  });
}

/// Calls `work(i)` for each i below `count`. A thread takes `chunk` of them at a time.
template <typename Work>
void parallel_for(std::size_t count, std::size_t chunk, const Work& work,
                  int workers = thread_count()) {
  parallel_ranges(count, chunk, workers, [&](IndexRange range, int /*worker*/) {
    for (std::size_t i = range.begin; i < range.end; ++i) work(i);
  });
}

/// The sum of `term(i)` over each i below `count`.
template <typename Term>
double parallel_sum(std::size_t count, std::size_t chunk, const Term& term) {
  std::vector<double> sums(divide_up(count, chunk));
  parallel_ranges(count, chunk, thread_count(), [&](IndexRange range, int /*worker*/) {
    double sum = 0;
    for (std::size_t i = range.begin; i < range.end; ++i) sum += term(i);
    sums[range.begin / chunk] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// An empty vector with room for `count` items. The first write to a page of memory costs more than
/// filling it, above all in a virtual machine, so all threads share those.
template <typename T>
std::vector<T> with_room_for(std::size_t count) {
  constexpr std::size_t kPageBytes = 4096;
  std::vector<T> items;
  items.reserve(count);
  auto* const bytes = reinterpret_cast<volatile char*>(items.data());
  parallel_for(count * sizeof(T) / kPageBytes, 512,
               [&](std::size_t page) { bytes[page * kPageBytes] = 0; });
  return items;
}

template <typename T>
std::vector<T> large_vector(std::size_t count) {
  std::vector<T> items = with_room_for<T>(count);
  items.resize(count);
  return items;
}

/// Calls `work(i, list)` for each i below `count`, with one list for each `chunk` of them.
template <typename T, typename Work>
std::vector<std::vector<T>> parallel_lists(std::size_t count, std::size_t chunk, const Work& work) {
  std::vector<std::vector<T>> lists(divide_up(count, chunk));
  parallel_for(lists.size(), 1, [&](std::size_t part) {
    std::vector<T> list;  // Neighbours in `lists` share a cache line.
    for (std::size_t i = part * chunk; i < std::min(count, (part + 1) * chunk); ++i) work(i, list);
    lists[part] = std::move(list);
  });
  return lists;
}

/// All that `work(i, list)` appends, in the order of i.
template <typename T, typename Work>
std::vector<T> parallel_collect(std::size_t count, std::size_t chunk, const Work& work) {
  const std::vector<std::vector<T>> lists = parallel_lists<T>(count, chunk, work);
  std::size_t total = 0;
  for (const std::vector<T>& list : lists) total += list.size();
  std::vector<T> all = with_room_for<T>(total);
  for (const std::vector<T>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace hashlight
