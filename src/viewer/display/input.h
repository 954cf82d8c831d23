// The keyboard and the desktop, as the rest of the viewer sees them. Dear ImGui tracks the mouse.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace hashlight::viewer {

struct Input {
  /// Presses, spelt as menus show them: "T", "Ctrl+Shift+S", "Enter", "[". A letter is the one that
  /// the user's layout prints on the key; other keys go by their place.
  std::vector<std::string> keys;
  std::set<std::string> held;  ///< Keys that are down, modifiers too: "W", "Space", "Shift".
  std::vector<std::filesystem::path> dropped;
  bool close_requested = false;
  bool resting = false;  ///< Nothing has happened for long enough to show a tooltip.
};

}  // namespace hashlight::viewer
