#include "viewer/state/preferences.h"

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "core/file.h"
#include "core/json.h"
#include "core/user_folder.h"
#include "hashlight/error.h"

namespace hashlight::viewer {
namespace {

constexpr std::size_t kMostRecent = 10;

template <typename Settings, typename Visit>
void for_each_preference(Settings& settings, Visit visit) {
  visit("window_width", settings.window_width);
  visit("window_height", settings.window_height);
  visit("zoom", settings.zoom);
  visit("smooth_camera", settings.smooth_camera);
  visit("show_cameras", settings.show_cameras);
  visit("show_grid", settings.show_grid);
  visit("adapt_resolution", settings.adapt_resolution);
  visit("samples_at_rest", settings.samples_at_rest);
  visit("autosave", settings.autosave);
  visit("desktop_dialogs", settings.desktop_dialogs);
  visit("recent", settings.recent);
}

}  // namespace

Preferences::Recent Preferences::remember(const std::vector<std::filesystem::path>& files) {
  Recent entry;
  for (const std::filesystem::path& file : files) {
    if (!file.empty()) entry.push_back(std::filesystem::absolute(file).lexically_normal());
  }
  if (entry.empty()) return entry;
  std::erase(recent, entry);
  recent.insert(recent.begin(), entry);
  recent.resize(std::min(recent.size(), kMostRecent));
  return entry;
}

Preferences load_preferences(const std::filesystem::path& file) {
  Preferences loaded;
  nlohmann::json stored;
  try {
    stored = read_json(file);
  } catch (const Error&) {
    return loaded;
  }
  for_each_preference(loaded, [&]<typename T>(const char* name, T& value) {
    try {
      value = stored.at(name).get<T>();
    } catch (const nlohmann::json::exception&) {
      return;
    }
  });
  loaded.window_width = std::clamp(loaded.window_width, 480, 8192);
  loaded.window_height = std::clamp(loaded.window_height, 320, 8192);
  loaded.zoom = std::clamp(loaded.zoom, Preferences::kSmallestZoom, Preferences::kLargestZoom);
  loaded.samples_at_rest = std::clamp(loaded.samples_at_rest, 1, Preferences::kMostSamples);
  std::erase(loaded.recent, Preferences::Recent{});
  return loaded;
}

void save_preferences(const std::filesystem::path& file, const Preferences& preferences) {
  nlohmann::json stored;
  for_each_preference(preferences,
                      [&](const char* name, const auto& value) { stored[name] = value; });
  const std::string text =
      stored.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  check_writable(file);
  write_file_atomically(file, text);
}

std::filesystem::path preferences_file() {
  const std::filesystem::path folder = user_folder("XDG_CONFIG_HOME", ".config");
  return folder.empty() ? folder : folder / "viewer.json";
}

}  // namespace hashlight::viewer
