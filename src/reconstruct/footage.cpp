#include "reconstruct/footage.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "core/subprocess.h"
#include "scene/frame_files.h"
#include "scene/import/importers.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Only the largest files are candidates, since asking ffprobe takes a tenth of a second for each.
std::vector<fs::path> videos_in(const fs::path& folder) {
  constexpr std::size_t kCandidates = 8;
  std::multimap<std::uintmax_t, fs::path, std::greater<>> by_size;
  for (const std::string& name : names_in(folder)) {
    std::error_code no_file;
    const std::uintmax_t size = fs::file_size(folder / name, no_file);
    if (!no_file && !names_a_photo(name)) by_size.emplace(size, folder / name);
  }
  std::vector<fs::path> videos;
  std::size_t asked = 0;
  for (const auto& [size, file] : by_size) {
    if (++asked > kCandidates) break;
    if (is_video(file)) videos.push_back(file);
  }
  return videos;
}

/// The photos in `folder`, less those that the loader would take as another's mask.
std::vector<std::string> photos_without_masks(const fs::path& folder) {
  std::vector<std::string> names = photos_in(folder);
  const auto says_mask = [](const std::string& name) {
    return lower_case(name).find("mask") != std::string::npos;
  };
  if (std::ranges::none_of(names, says_mask)) return names;
  SceneDescription photos{.folder = folder};
  for (const std::string& name : names) photos.frames.push_back({.image = name});
  std::set<fs::path> masks;
  for (const FrameFiles& files : find_frame_files(photos)) masks.insert(files.mask);
  std::erase_if(names, [&](const std::string& name) { return masks.contains(name); });
  return names;
}

void list_photos(const fs::path& root, const fs::path& folder, int depth,
                 std::vector<std::string>& photos) {
  for (const std::string& name : photos_without_masks(root / folder))
    photos.push_back(folder / name);
  if (depth == 0) return;
  for (const std::string& name : names_in(root / folder)) {
    if (!is_hidden(name) && is_folder(root / folder / name)) {
      list_photos(root, folder / name, depth - 1, photos);
    }
  }
}

}  // namespace

bool is_video(const fs::path& file) {
  if (!is_file(file)) return false;
  // ffprobe would also take photos, plain text, and playlists that name other files.
  constexpr const char* kContainers = "mov,matroska,avi,mpeg,mpegts,asf,flv,mxf";
  try {
    bool moves = false;
    // HEIC, AVIF and some raw photos are MP4 files of one frame.
    const auto take = [&](std::string_view line) {
      moves |= line.starts_with("nb_frames=") && line != "nb_frames=1";
    };
    Subprocess(
        {.program = "ffprobe",
         .arguments = {"-loglevel", "quiet", "-format_whitelist", kContainers, "-select_streams",
                       "V:0", "-show_entries", "stream=nb_frames", ffmpeg_file(file)},
         .on_line = take})
        .finish();
    return moves;
  } catch (const ProgramFailure&) {
    return false;
  } catch (const Error& error) {
    fail("{}: cannot tell whether it is a video: {}", file.string(), error.what());
  }
}

std::optional<Footage> find_footage(const fs::path& path) {
  if (!is_folder(path)) return is_video(path) ? std::optional(Footage{path}) : std::nullopt;
  Footage footage{path};
  list_photos(path, "", 0, footage.photos);
  if (footage.photos.size() < kFewestPhotos) {
    footage.photos.clear();
    list_photos(path, "images", 2, footage.photos);
  }
  check_frame_count(path, footage.photos.size());
  std::ranges::sort(footage.photos, natural_less);
  if (footage.photos.size() >= kFewestPhotos) return footage;

  const std::vector<fs::path> videos = videos_in(path);
  if (videos.size() > 1) fail("{}: it holds several videos; name one", path.string());
  return videos.empty() ? std::nullopt : std::optional(Footage{videos[0]});
}

}  // namespace hashlight
