#include "viewer/state/path_editor.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace hashlight::viewer {
namespace {

constexpr double kNewKeyGap = 2;

void delay_keys(std::vector<Keyframe>& keys, int first, double seconds) {
  for (Keyframe& key : std::span(keys).subspan(first)) key.time += seconds;
}

}  // namespace

// Undoing can take away what these two point at.
int PathEditor::selected() const { return std::max(std::min(selected_, count() - 1), 0); }
double PathEditor::playhead() const {
  return count() > 0 ? std::min(playhead_, path->seconds()) : 0;
}

void PathEditor::replace(CameraPath other) {
  path.edit() = std::move(other);
  selected_ = 0;
  playhead_ = 0;
  playing_ = false;
}

void PathEditor::make_orbit() {
  const LensModel lens = path->lens;
  replace(orbit_path(navigation_->keyframe(), navigation_->target(), navigation_->up()));
  path.edit().lens = lens;
}

void PathEditor::add_key() {
  Keyframe key = navigation_->keyframe();
  const int place = count() > 0 ? selected() + 1 : 0;
  std::vector<Keyframe>& keys = path.edit().keys;
  if (place > 0) key.time = keys[place - 1].time + kNewKeyGap;
  delay_keys(keys, place, kNewKeyGap);
  keys.insert(keys.begin() + place, key);
  selected_ = place;
  playhead_ = time_of(place);
}

void PathEditor::split() {
  if (count() < 2) return;
  const double time = path->keys.front().time + playhead();
  const auto near = [&](const Keyframe& key) { return std::abs(key.time - time) < kShortestGap; };
  if (std::ranges::any_of(path->keys, near) || playhead() > path->seconds() - kShortestGap) return;

  Keyframe key = path->at(time);
  key.time = time;
  CameraPath& edited = path.edit();
  edited.closing_seconds -= std::max(time - edited.keys.back().time, 0.0);
  const auto place = std::ranges::upper_bound(edited.keys, time, {}, &Keyframe::time);
  selected_ = static_cast<int>(place - edited.keys.begin());
  edited.keys.insert(place, key);
}

void PathEditor::set_key_to_view() {
  if (count() == 0) return;
  Keyframe& key = path.edit().keys[selected()];
  const double time = key.time;
  key = navigation_->keyframe();
  key.time = time;
}

void PathEditor::remove_key() {
  if (count() == 0) return;
  const int place = selected();
  std::vector<Keyframe>& keys = path.edit().keys;
  keys.erase(keys.begin() + place);
  selected_ = std::max(place - 1, 0);
}

void PathEditor::slide_key(int key, double seconds) {
  if (key <= 0 || key >= count() - 1) return;
  const double earliest = time_of(key - 1) + kShortestGap, latest = time_of(key + 1) - kShortestGap;
  if (earliest > latest) return;
  path.edit().keys[key].time = path->keys.front().time + std::clamp(seconds, earliest, latest);
}

void PathEditor::set_gap(int key, double seconds) {
  if (key <= 0 || key >= count()) return;
  const double gap = time_of(key) - time_of(key - 1);
  delay_keys(path.edit().keys, key, std::max(seconds, kShortestGap) - gap);
}

void PathEditor::go_to_key(int key) {
  if (count() == 0) return;
  selected_ = (key % count() + count()) % count();
  playhead_ = time_of(selected_);
  playing_ = false;
  navigation_->go_to(path->keys[selected_]);
}

void PathEditor::seek(double seconds) {
  if (count() == 0) return;
  playhead_ = std::clamp(seconds, 0.0, path->seconds());
  navigation_->go_to(path->at(path->keys.front().time + playhead_));
}

void PathEditor::set_playing(bool on) {
  playing_ = on && count() > 1;
  if (playing_ && playhead() >= path->seconds()) playhead_ = 0;
}

void PathEditor::advance(double seconds) {
  playing_ = playing_ && count() > 1 && path->seconds() > 0;
  if (!playing_) return;
  const double time = playhead() + seconds;
  seek(path->loop ? std::fmod(time, path->seconds()) : time);
  playing_ = path->loop || time < path->seconds();
}

}  // namespace hashlight::viewer
