// What actions and controls need in order to act. Each returns null if it is met, and otherwise a
// sentence for the user.
#pragma once

#include "viewer/state/controls.h"

namespace hashlight::viewer {

inline const char* unless(bool is_met, const char* obstacle) { return is_met ? nullptr : obstacle; }

/// The first of these needs that is not met.
template <auto... needs>
const char* needs_all(const Controls& c) {
  const char* obstacle = nullptr;
  ((obstacle = obstacle != nullptr ? obstacle : needs(c)), ...);
  return obstacle;
}

inline const char* needs_scene(const Controls& c) {
  return unless(c.work.scene() != nullptr, "The model was opened without its photos.");
}
inline const char* needs_no_job(const Controls& c) {
  return unless(!c.work.status().job, "Other work is under way.");
}
inline const char* needs_two_keys(const Controls& c) {
  return unless(c.path.count() > 1, "This takes a camera path of two keys or more.");
}
inline const char* needs_field(const Controls& c) {
  return unless(c.work.model().has_field, "This takes a field, which is trained from photos.");
}
inline const char* needs_shown_field(const Controls& c) {
  return unless(c.work.model().shows_field(), "This applies only while a field is shown.");
}
inline const char* needs_splats(const Controls& c) {
  return unless(c.work.model().has_splats, "There are no splats yet.");
}
inline const char* needs_asset(const Controls& c) {
  return unless(c.work.status().asset != nullptr, "There is no asset yet.");
}
inline const char* needs_lit_asset(const Controls& c) {
  if (const char* const obstacle = needs_asset(c)) return obstacle;
  return unless(c.shown_asset() && c.asset.look.map == live::AssetMap::kLit,
                "This applies only while the lit asset is shown.");
}
inline const char* needs_true_colors(const Controls& c) {
  return unless(c.render.mode == RenderMode::kColor, "The view shows false colours.");
}
inline const char* needs_no_mesh(const Controls& c) {
  return unless(!c.work.model().is_mesh(),
                "This takes a field or splats, and the model is a mesh.");
}
inline const char* needs_training_photos(const Controls& c) {
  if (const char* const obstacle = needs_all<needs_no_mesh, needs_scene>(c)) return obstacle;
  return unless(c.work.model().can_train, "None of the photos is for training.");
}

}  // namespace hashlight::viewer
