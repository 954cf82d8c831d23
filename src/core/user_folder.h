#pragma once

#include <cstdlib>
#include <filesystem>

namespace hashlight {

/// Ours in the XDG folder that `variable` names, or else in `under_home`. Empty without a home.
inline std::filesystem::path user_folder(const char* variable, const char* under_home) {
  const auto folder = [](const char* key) {
    const char* const value = std::getenv(key);
    return std::filesystem::path(value != nullptr ? value : "");
  };
  if (folder(variable).is_absolute()) return folder(variable) / "hashlight";
  return folder("HOME").is_absolute() ? folder("HOME") / under_home / "hashlight" : "";
}

}  // namespace hashlight
