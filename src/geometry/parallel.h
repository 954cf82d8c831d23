// Loops on all threads whose results do not depend on how many there are.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "core/math.h"

namespace hashlight {

/// Calls `work(i)` for each i below `count`. A thread takes `chunk` of them at a time.
template <typename Work>
void parallel_for(std::size_t count, std::size_t chunk, const Work& work) {
#pragma omp parallel for schedule(dynamic, chunk) if (count > chunk)
  for (std::size_t i = 0; i < count; ++i) work(i);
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
