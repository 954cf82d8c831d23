// What the viewer remembers from one run to the next.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace hashlight::viewer {

struct Preferences {
  /// Files that are opened together, such as a snapshot and its scene.
  using Recent = std::vector<std::string>;

  static constexpr float kSmallestZoom = 0.75F, kLargestZoom = 3;
  static constexpr int kMostSamples = 64;

  int window_width = 1360, window_height = 860;
  float zoom = 1;  ///< Of the widgets.
  bool smooth_camera = false;
  bool show_cameras = false;
  bool show_grid = false;  ///< And the measurements, beyond the World page.
  bool adapt_resolution = true;
  int samples_at_rest = 4;
  bool autosave = true;
  bool desktop_dialogs = true;  ///< For files, where there is a program for them.
  std::vector<Recent> recent;   ///< The latest first.

  /// Returns the entry that it has made, which is empty without files.
  Recent remember(const std::vector<std::filesystem::path>& files);

  bool operator==(const Preferences&) const = default;
};

/// Whatever is missing or malformed takes its default.
Preferences load_preferences(const std::filesystem::path& file);
void save_preferences(const std::filesystem::path& file, const Preferences& preferences);

/// It follows the XDG Base Directory Specification, and is empty for a user without a home.
std::filesystem::path preferences_file();

}  // namespace hashlight::viewer
