// The table of actions, a menu at a time.
#pragma once

#include "viewer/state/actions.h"

namespace hashlight::viewer {

Menu file_menu();
Menu edit_menu();
Menu select_menu();
Menu world_menu();
Menu training_menu();
Menu view_menu();
Menu camera_menu();
Menu path_menu();
Menu asset_menu();
Menu window_menu();

/// `flag` leads from the controls, const or not, to a bool.
template <typename Flag>
Action toggle_action(const char* id, const char* label, const char* key, Flag flag) {
  return {id,      label,
          key,     [=](Controls& c) { flag(c) = !flag(c); },
          nullptr, [=](const Controls& c) { return flag(c); }};
}

template <typename Place, typename T>
Action choice_action(std::string id, const Choice<T>& choice, std::string label, Place place) {
  return {std::move(id), std::move(label),
          choice.key,    [=](Controls& c) { place(c) = choice.value; },
          nullptr,       [=](const Controls& c) { return place(c) == choice.value; }};
}

}  // namespace hashlight::viewer
