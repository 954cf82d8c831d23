#include "reconstruct/shot_views.h"

#include <fmt/format.h>

#include <algorithm>

#include "device/parallel.h"
#include "reconstruct/panorama.h"
#include "reconstruct/plain_copy.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

std::string face_file(const Shot& shot, int face) {
  return fmt::format("face{}-{}.png", face, fs::path(shot.file).stem().string());
}

/// The first face writes the others too.
void write_view(const ShotView& view, const fs::path& folder, const fs::path& target) {
  const Shot& shot = *view.shot;
  if (!view.face) make_plain_copy(folder / shot.file, target / view.file);
  if (view.face != 0) return;
  std::array<fs::path, kPanoramaFaces> files;
  for (int face = 0; face < kPanoramaFaces; ++face) files[face] = target / face_file(shot, face);
  write_faces(folder / shot.file, shot.width, files);
}

}  // namespace

bool holds_panoramas(std::span<const Shot> shots, const fs::path& folder) {
  constexpr std::size_t kSamples = 5;
  std::vector<fs::path> files;
  for (const Shot& shot : shots) {
    if (has_panorama_shape(shot.width, shot.height)) files.push_back(folder / shot.file);
  }
  int votes = 0;
  for (std::size_t i = 0; i < files.size(); i += divide_up(files.size(), kSamples)) {
    votes += is_panorama(files[i]) ? 1 : -1;
  }
  return votes > 0;
}

std::vector<ShotView> views_of(std::span<const Shot> shots, const fs::path& folder,
                               bool panoramas) {
  std::vector<ShotView> views;
  for (const Shot& shot : shots) {
    const std::optional<Geotag> geotag = read_geotag(folder / shot.file);
    if (!panoramas || !has_panorama_shape(shot.width, shot.height)) {
      views.push_back({&shot, std::nullopt, shot.file, shot.width, shot.height, geotag});
      continue;
    }
    const int side = face_intrinsics(shot.width).width;
    for (int face = 0; face < kPanoramaFaces; ++face) {
      views.push_back({&shot, face, face_file(shot, face), side, side, geotag});
    }
  }
  std::ranges::stable_sort(views, {}, &ShotView::face);
  return views;
}

void write_views(std::span<const ShotView> views, const fs::path& folder, const fs::path& target,
                 const OnProgress& progress) {
  fs::remove_all(target);
  fs::create_directories(target);
  const std::size_t at_once = std::min(thread_count(), 8);  // Each may hold a decoded photo.
  for (std::size_t first = 0; first < views.size(); first += at_once) {
    progress("preparing pictures", static_cast<double>(first) / static_cast<double>(views.size()));
    parallel_for(std::min(at_once, views.size() - first), 1,
                 [&](std::size_t i) { write_view(views[first + i], folder, target); });
  }
}

}  // namespace hashlight
