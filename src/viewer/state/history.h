#pragma once

#include <utility>
#include <variant>
#include <vector>

#include "viewer/state/edited_values.h"

namespace hashlight::viewer {

/// The user's edits of one model, for Undo and Redo.
class History {
 public:
  /// The value on the other side of the step. Taking the step swaps it with the present one.
  using Step = std::variant<Crop, CameraPath, ModelEdit, WorldFrame, std::vector<Measurement>,
                            std::vector<NamedView>>;

  /// Takes an edit that has been made.
  void record(Step step) {
    done_.push_back(std::move(step));
    undone_.clear();
  }

  bool can_undo() const { return !done_.empty(); }
  bool can_redo() const { return !undone_.empty(); }
  /// These return the step that the caller is to take.
  Step& undo() { return move_step(done_, undone_); }
  Step& redo() { return move_step(undone_, done_); }

  void follow(const Similarity& move) {
    for (std::vector<Step>* steps : {&done_, &undone_}) {
      for (Step& step : *steps) std::visit([&](auto& value) { carry(value, move); }, step);
    }
  }

 private:
  static Step& move_step(std::vector<Step>& from, std::vector<Step>& to) {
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

  /// Ends a step, if there was an edit.
  void commit(History& history) {
    if (std::exchange(edited_, false)) history.record(std::exchange(committed_, value_));
  }

  /// Takes the step, if it is one of this value's.
  void take(History::Step& step) {
    T* const other = std::get_if<T>(&step);
    if (other == nullptr) return;
    std::swap(committed_, *other);
    value_ = committed_;
    ++revision_;
  }

  /// The frame has changed by `move`, which is no edit of the value.
  void follow(const Similarity& move) {
    carry(value_, move);
    carry(committed_, move);
  }

 private:
  T value_, committed_;
  int revision_ = 0;
  bool edited_ = false;
};

}  // namespace hashlight::viewer
