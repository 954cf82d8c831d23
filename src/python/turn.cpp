#include "python/turn.h"

#include <algorithm>
#include <chrono>

#include "core/fail.h"

namespace hashlight::python {

Turn::Turn(Line& line) : line_(line) {
  const std::scoped_lock lock(line_.mutex);
  if (std::ranges::count(line_.threads, std::this_thread::get_id()) > 0) {
    fail("the model is in the middle of another call of this thread; use it once that has ended");
  }
  line_.threads.push_back(std::this_thread::get_id());
}

// Once the other constructor has run, a throw leaves the line through the destructor.
Turn::Turn(Line& line, const std::function<void()>& meanwhile) : Turn(line) {
  while (!comes_soon()) meanwhile();
}

Turn::~Turn() {
  const std::scoped_lock lock(line_.mutex);
  line_.threads.remove(std::this_thread::get_id());
  line_.moved.notify_all();
}

bool Turn::comes_soon() {
  std::unique_lock lock(line_.mutex);
  return line_.moved.wait_for(lock, std::chrono::milliseconds(20), [this] {
    return line_.threads.front() == std::this_thread::get_id();
  });
}

}  // namespace hashlight::python
