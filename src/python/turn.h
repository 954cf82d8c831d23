// Sharing a model among threads, in the order in which they ask for it.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <thread>

namespace hashlight::python {

struct Line {
  std::mutex mutex;
  std::condition_variable moved;
  std::list<std::thread::id> threads;  ///< It is the first one's turn.
};

/// A thread's place in a line. Unlike a mutex it is fair, so that a picture gets in between two
/// slices of training, and waiting for it can be given up.
class Turn {
 public:
  /// Waits until it is first, and calls `meanwhile` now and then, which may throw. Throws `Error`
  /// if this thread is in the line already.
  Turn(Line& line, const std::function<void()>& meanwhile);
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn();

 private:
  explicit Turn(Line& line);
  bool comes_soon();

  Line& line_;
};

}  // namespace hashlight::python
