// LLFF's poses_bounds.npy. A row is a 3×5 matrix and the least and greatest depth in view. The
// matrix's columns are the camera's down, right and back, its position, and (height, width, focal).
#include <algorithm>

#include "core/fail.h"
#include "core/file.h"
#include "core/folders.h"
#include "scene/import/importers.h"
#include "scene/import/npy.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr int kLlffColumns = 17;

/// The rows name no photos: they follow the sorted listing of a folder, so the counts must agree.
std::vector<std::string> llff_photos(const fs::path& file, std::size_t count) {
  std::string found;
  for (const std::string& subfolder : photo_folders_in(file.parent_path())) {
    std::vector<std::string> names = photos_in(file.parent_path() / subfolder);
    if (names.size() == count) {
      for (std::string& name : names) name.insert(0, subfolder + "/");
      return names;
    }
    found += fmt::format("{}{}/ has {}", found.empty() ? "" : " and ", subfolder, names.size());
  }
  fail("{}: it poses {} photos, but {}; keep exactly the posed photos there", file.string(), count,
       found);
}

FrameDescription llff_frame(const double* row) {
  const auto column = [&](int i) { return Vec3d{row[i], row[5 + i], row[10 + i]}; };
  const auto [height, width, focal] = column(4);
  return {.intrinsics = {.width = width, .height = height, .focal_x = StatedFocal{focal}},
          .pose = pose_from_axes({column(1), -column(0), column(2)}, column(3))};
}

/// The middle one of the usable ranges; a few stray points spoil single ones.
std::optional<DepthRange> llff_depths(const NumberTable& table) {
  std::vector<double> nearest;
  std::vector<double> farthest;
  for (std::size_t end = kLlffColumns; end <= table.values.size(); end += kLlffColumns) {
    const DepthRange range{table.values[end - 2], table.values[end - 1]};
    if (!(range.nearest > 0 && range.nearest <= range.farthest)) continue;
    nearest.push_back(range.nearest);
    farthest.push_back(range.farthest);
  }
  if (nearest.empty()) return std::nullopt;
  std::ranges::sort(nearest);
  std::ranges::sort(farthest);
  return DepthRange{nearest[nearest.size() / 2], farthest[nearest.size() / 2]};
}

}  // namespace

std::optional<InputPath> find_llff(const InputPath& opened) {
  const fs::path& path = opened.path();
  const fs::path file = is_folder(path) ? path / "poses_bounds.npy" : path;
  try {
    return is_npy(read_file(file, 8)) ? std::optional(InputPath(file)) : std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

SceneDescription import_llff(const fs::path& /*opened*/, const InputPath& found) {
  const fs::path& file = found.path();
  const NumberTable table = read_npy(file, [&](int rows, int columns) {
    if (columns != kLlffColumns) {
      fail("{}: its rows have {} numbers and LLFF's have {}; name a poses_bounds.npy",
           file.string(), columns, kLlffColumns);
    }
    check_frame_count(file, rows);
  });
  SceneDescription scene{.folder = file.parent_path(), .framing = {.depths = llff_depths(table)}};
  const std::vector<std::string> photos = llff_photos(file, table.rows);
  for (std::size_t i = 0; i < photos.size(); ++i) {
    scene.add(photos[i], [&] { return llff_frame(&table.values[i * kLlffColumns]); });
  }
  return scene;
}

}  // namespace hashlight
