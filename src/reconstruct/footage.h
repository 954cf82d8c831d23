// What a user captured, before it has cameras.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hashlight {

inline constexpr std::size_t kFewestPhotos = 3;

/// Whether ffprobe finds a video in the file. Throws if ffprobe is not installed.
bool is_video(const std::filesystem::path& file);

struct Footage {
  std::filesystem::path path;       ///< The video, or the folder that `photos` are relative to.
  std::vector<std::string> photos;  ///< In natural order. Empty for a video.
};

/// A video; or a folder's photos, or else those under its `images`, or else its only video.
std::optional<Footage> find_footage(const std::filesystem::path& path);

}  // namespace hashlight
