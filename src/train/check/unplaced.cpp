#include "train/check/unplaced.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/folders.h"

namespace hashlight {
namespace {

/// The photos of one series share this, and the depth or normal maps beside them do not.
std::string without_digits(std::string name) {
  std::erase_if(name, [](char letter) { return letter >= '0' && letter <= '9'; });
  return name;
}

}  // namespace

std::optional<std::string> few_placed_warning(const Scene& scene) {
  constexpr std::size_t kFewestUnplaced = 5;
  std::map<std::filesystem::path, std::set<std::string>> series_by_folder;
  for (const Frame& frame : scene.frames) {
    if (frame.split != Split::kTrain) continue;
    const std::filesystem::path image = frame.image;
    series_by_folder[image.parent_path()].insert(without_digits(image.filename().string()));
  }
  const auto root = scene.photo_folder.empty() ? folder_of(scene.source) : scene.photo_folder;
  std::size_t present = 0;
  for (const auto& [folder, series] : series_by_folder) {
    for (const std::string& name : photos_in(root / folder)) {
      present += series.count(without_digits(name));
    }
  }
  const std::size_t placed = scene.frames.size();
  if (present <= 2 * placed || present < placed + kFewestUnplaced) return std::nullopt;
  return fmt::format(
      "only {} of the {} photos have a camera, and the others are not used; unless that is meant, "
      "find the cameras again, as Hashlight does for a folder of photos alone, or capture again "
      "with more overlap between photos",
      placed, present);
}

}  // namespace hashlight
