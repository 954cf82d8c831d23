#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace hashlight::viewer {

/// The user's edits of one model, for Undo and Redo.
class History {
 public:
  struct Step {
    std::function<void()> undo, redo;
  };

  /// Takes an edit that has been made.
  void record(Step step) {
    done_.push_back(std::move(step));
    undone_.clear();
  }

  bool can_undo() const { return !done_.empty(); }
  bool can_redo() const { return !undone_.empty(); }
  void undo() { take_step(done_, undone_).undo(); }
  void redo() { take_step(undone_, done_).redo(); }

 private:
  static Step take_step(std::vector<Step>& from, std::vector<Step>& to) {
    to.push_back(std::move(from.back()));
    from.pop_back();
    return to.back();
  }

  std::vector<Step> done_, undone_;
};

/// A value whose edits become steps of a `History`. A whole drag is one step.
template <typename T>
class Undoable {
 public:
  explicit Undoable(T value = {}) : value_(value), committed_(std::move(value)) {}

  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  /// Goes up with every change, undoing included.
  int revision() const { return revision_; }

  T& edit() {
    ++revision_;
    edited_ = true;
    return value_;
  }

  /// Ends a step, if there was an edit. This object must stay where it is while `history` lives.
  void commit(History& history) {
    if (!std::exchange(edited_, false)) return;
    history.record({return_to(std::exchange(committed_, value_)), return_to(value_)});
  }

 private:
  std::function<void()> return_to(T value) {
    return [this, value = std::move(value)] {
      value_ = committed_ = value;
      ++revision_;
    };
  }

  T value_, committed_;
  int revision_ = 0;
  bool edited_ = false;
};

}  // namespace hashlight::viewer
