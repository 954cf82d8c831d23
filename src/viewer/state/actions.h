// What the user can ask for by name. The menus, the keys, the shortcut sheet and the panels'
// buttons all come from one table, so they cannot disagree.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "viewer/state/controls.h"

namespace hashlight::viewer {

struct Action {
  using Test = std::function<bool(const Controls&)>;
  /// Says why the action cannot run now, as a sentence, or returns null if it can.
  using Need = std::function<const char*(const Controls&)>;

  std::string
      id;  ///< Such as "file.save". Code finds an action by this, so a label can be reworded.
  std::string label;
  std::string key;  ///< As `Input::keys` spells it; empty if it has none.
  std::function<void(Controls&)> run;
  Need need;     ///< Null if it can always run.
  Test checked;  ///< Null for what is not a state.

  const char* obstacle(const Controls& controls) const { return need ? need(controls) : nullptr; }
  bool available(const Controls& controls) const { return obstacle(controls) == nullptr; }
  /// Runs it as one step of the history, and tells the user if it fails.
  void perform(Controls& controls) const;
};

struct Menu {
  const char* name;
  std::vector<std::vector<Action>> groups;
};

const std::vector<Menu>& menus();
/// There must be one of this identifier.
const Action& action_by_id(std::string_view id);

/// Runs the actions whose keys were pressed. Keys that are meant for a dialog, or for a field that
/// the user is `typing` in, stay in the input.
void obey_keys(Controls& controls, bool typing);

/// One of several values, as the user knows it.
template <typename T>
struct Choice {
  T value;
  const char* label;
  const char* explanation = "";
  const char* key = "";
};

/// Moves the chosen layer and neuron into a network of these sizes. Returns false if it has none.
bool fit_neuron(RenderOptions& render, std::span<const int> layer_sizes);

std::span<const Choice<RenderMode>> render_modes();
const Action& action_for(RenderMode mode);
std::span<const Choice<Page>> pages();

}  // namespace hashlight::viewer
