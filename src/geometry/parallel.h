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
  std::vector<std::vector<T>> lists = parallel_lists<T>(count, chunk, work);
  std::size_t total = 0;
  for (const std::vector<T>& list : lists) total += list.size();
  std::vector<T> all;
  all.reserve(total);
  for (std::vector<T>& list : lists) {
    all.insert(all.end(), list.begin(), list.end());
    list = std::vector<T>();
  }
  return all;
}

}  // namespace hashlight
