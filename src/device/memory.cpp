#include "device/memory.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "core/fail.h"
#include "math/scalar.h"

namespace hashlight {

MemoryBudget& MemoryBudget::of_gpu() {
  static MemoryBudget budget;
  return budget;
}

void MemoryBudget::charge(std::size_t bytes, const std::function<bool()>& allocate) {
  const std::scoped_lock lock(mutex_);
  const auto mib = [](std::size_t count) { return divide_up<std::size_t>(count, 1 << 20); };
  for (auto next = evictables_.begin(); bytes > room() || !allocate(); ++next) {
    if (next != evictables_.end()) {
      if (!(*next)->idle_.try_acquire()) continue;
      const std::scoped_lock evicting(std::adopt_lock, **next);
      (*next)->evict_();
    } else if (bytes > room()) {
      fail(
          "this needs at least {} MiB more device memory than is allowed; raise --max_device_mib, "
          "or ask for a smaller picture, mesh or network",
          mib(bytes - room()));
    } else {
      fail(
          "the GPU has no room for another {} MiB; close other GPU programs, or ask for a smaller "
          "picture, mesh or network",
          mib(bytes));
    }
  }
  used_ += bytes;
  peak_ = std::max(peak_, used_);
}

void MemoryBudget::refund(std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  used_ -= bytes;
}

std::size_t MemoryBudget::room() const {
  const std::scoped_lock lock(mutex_);
  const std::size_t limit = limits_.empty() ? SIZE_MAX : *limits_.begin();
  return limit - std::min(limit, used_);
}

std::size_t MemoryBudget::peak() const {
  const std::scoped_lock lock(mutex_);
  return peak_;
}

MemoryBudget::Limit::Limit(MemoryBudget& budget, std::size_t bytes) : budget_(budget) {
  const std::scoped_lock lock(budget_.mutex_);
  entry_ = budget_.limits_.insert(bytes);  // NOLINT(*-prefer-member-initializer): needs the lock.
}

MemoryBudget::Limit::~Limit() {
  const std::scoped_lock lock(budget_.mutex_);
  budget_.limits_.erase(entry_);
}

MemoryBudget::Evictable::Evictable(MemoryBudget& budget, std::function<void()> evict)
    : budget_(budget), evict_(std::move(evict)) {
  const std::scoped_lock lock(budget_.mutex_);
  budget_.evictables_.push_back(this);
}

MemoryBudget::Evictable::~Evictable() {
  const std::scoped_lock lock(budget_.mutex_);
  budget_.evictables_.remove(this);
}

}  // namespace hashlight
