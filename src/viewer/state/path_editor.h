#pragma once

#include <filesystem>
#include <optional>

#include "viewer/state/history.h"
#include "viewer/state/navigation.h"

namespace hashlight::viewer {

/// The camera path, its selected key and its playhead. Moving the playhead moves the camera.
class PathEditor {
 public:
  static constexpr double kShortestGap = 0.05;  ///< Between two keys, in seconds.

  explicit PathEditor(Navigation& navigation) : navigation_(&navigation) {}

  const CameraPath& get() const { return *path; }
  int count() const { return static_cast<int>(path->keys.size()); }
  /// Meaningless without keys.
  int selected() const;
  /// Seconds from the first key.
  double playhead() const;
  double time_of(int key) const { return path->keys[key].time - path->keys.front().time; }

  void replace(CameraPath other);
  /// One turn about the camera's target, from where it is.
  void make_orbit();
  /// The current view follows the selected key, and later keys make room.
  void add_key();
  /// Adds a key at the playhead, which the path passes anyway.
  void split();
  void set_key_to_view();
  void remove_key();
  /// Moves a key in time, though not past its neighbours.
  void slide_key(int key, double seconds);
  /// Sets the time from the key before, and moves all later keys along.
  void set_gap(int key, double seconds);

  void select(int key) { selected_ = key; }
  /// Selects a key and looks through it. Wraps around.
  void go_to_key(int key);
  void seek(double seconds);
  bool playing() const { return playing_; }
  void set_playing(bool on);
  void advance(double seconds);

  bool unsaved() const { return count() > 0 && path.revision() != saved_revision_; }
  void mark_saved() { saved_revision_ = path.revision(); }

  Undoable<CameraPath> path;

 private:
  Navigation* navigation_;
  int selected_ = 0;
  double playhead_ = 0;
  bool playing_ = false;
  int saved_revision_ = 0;
};

}  // namespace hashlight::viewer
