// The one budget that every allocation of device memory goes through.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <semaphore>
#include <set>

namespace hashlight {

/// Counts the bytes that the program holds on a device, and keeps them under a limit. Any thread
/// may use it.
class MemoryBudget {
 public:
  /// The GPU's. It starts with the CUDA context charged to it.
  static MemoryBudget& of_gpu();

  /// Charges `bytes` and calls `allocate`, which returns whether the device had room. While either
  /// falls short, evicts what can be evicted. Throws `Error` once nothing is left to evict.
  void charge(std::size_t bytes, const std::function<bool()>& allocate);
  void refund(std::size_t bytes);

  /// What the limits still allow. The device itself may have less.
  std::size_t room() const;
  /// The most that was ever charged at once.
  std::size_t peak() const;

  /// Holds a budget to `bytes` for as long as it lives.
  class Limit {
   public:
    Limit(MemoryBudget& budget, std::size_t bytes);
    Limit(const Limit&) = delete;
    Limit& operator=(const Limit&) = delete;
    ~Limit();

   private:
    MemoryBudget& budget_;
    std::multiset<std::size_t>::iterator entry_;
  };

  /// Memory that its owner can rebuild from the host, such as training photos. It makes way when a
  /// large picture or an export needs the room. The owner locks this while it uses that memory.
  class Evictable {
   public:
    /// `evict` frees the memory. It runs on the thread that is short, and never while locked.
    Evictable(MemoryBudget& budget, std::function<void()> evict);
    Evictable(const Evictable&) = delete;
    Evictable& operator=(const Evictable&) = delete;
    ~Evictable();

    void lock() { idle_.acquire(); }
    void unlock() { idle_.release(); }

   private:
    friend class MemoryBudget;

    MemoryBudget& budget_;
    std::function<void()> evict_;
    std::binary_semaphore idle_{1};  ///< Not a mutex: the thread that holds it may try it too.
  };

 private:
  mutable std::recursive_mutex mutex_;  ///< Evicting refunds in the middle of a charge.
  std::size_t used_ = 0, peak_ = 0;
  std::multiset<std::size_t> limits_;
  std::list<Evictable*> evictables_;
};

}  // namespace hashlight
