// COLMAP's workspaces: which model to take, and where its photos are.
#include <algorithm>
#include <array>
#include <set>

#include "core/fail.h"
#include "core/folders.h"
#include "core/names.h"
#include "scene/import/colmap_model.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/photo_finder.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// Where COLMAP, nerfstudio, instant-ngp's script and the splatting trainers leave models.
constexpr std::array kModelPlaces{"",
                                  "sparse",
                                  "colmap/sparse",
                                  "colmap",
                                  "colmap_text",
                                  "colmap_sparse",
                                  "dense/sparse",
                                  "dense/0/sparse",
                                  "distorted/sparse"};

/// `place` if it is a model, or else the numbered models in it.
std::vector<fs::path> models_in(const fs::path& place) {
  if (is_colmap_model(place)) return {place};
  std::vector<std::string> names = names_in(place);
  std::erase_if(names, [&](const std::string& name) {
    return name.find_first_not_of("0123456789") != std::string::npos ||
           !is_colmap_model(place / name);
  });
  std::ranges::sort(names, natural_less);
  std::vector<fs::path> models;
  models.reserve(names.size());
  for (const std::string& name : names) models.push_back(place / name);
  return models;
}

struct ColmapModel {
  fs::path folder;
  std::vector<ColmapImage> images;
};

ColmapModel largest_model(const fs::path& place, std::vector<std::string>& notes) {
  const std::vector<fs::path> folders = models_in(place);
  ColmapModel largest;
  for (const fs::path& folder : folders) {
    std::vector<ColmapImage> images = read_colmap_images(folder);
    if (images.size() > largest.images.size()) largest = {folder, std::move(images)};
  }
  if (largest.images.empty()) {
    fail(
        "{}: COLMAP posed no photo, as its list of images is empty; copy the model again, or "
        "capture again with more overlap",
        place.string());
  }
  if (folders.size() > 1) {
    notes.push_back(
        fmt::format("COLMAP made {} separate models; took the largest, {}, of {} photos",
                    folders.size(), largest.folder.generic_string(), largest.images.size()));
  }
  return largest;
}

/// The photos are in `workspace / subfolder`.
struct PhotoPlace {
  fs::path workspace, subfolder;
};

/// A model does not record where its photos are, so this tries the usual folders beside and above
/// it, nearest first: those of `dense/` are undistorted, and only they fit the model there.
std::optional<PhotoPlace> find_photo_place(const ColmapModel& model) {
  const std::size_t stride = model.images.size() / 16 + 1;
  fs::path workspace = fs::absolute(model.folder / ".").lexically_normal().parent_path();
  const bool distorted = workspace.parent_path().parent_path().filename() == "distorted";
  for (int level = 0; level < 4; ++level, workspace = workspace.parent_path()) {
    std::vector<std::string> subfolders = photo_folders_in(workspace);
    subfolders.insert(distorted ? subfolders.begin() : subfolders.end(), "input");
    subfolders.insert(subfolders.end(), {"", "rgb", "photos", "frames"});
    PhotoFinder finder(workspace);
    for (const fs::path subfolder : subfolders) {
      for (std::size_t i = 0; i < model.images.size(); i += stride) {
        if (finder.find_converted(subfolder / tidy_path(model.images[i].name))) {
          return PhotoPlace{workspace, subfolder};
        }
      }
    }
  }
  return std::nullopt;
}

void note_low_coverage(SceneDescription& scene) {
  std::set<fs::path> folders;
  for (const FrameDescription& frame : scene.frames) {
    folders.insert(fs::path(frame.image).parent_path());
  }
  std::size_t photos = 0;
  for (const fs::path& folder : folders) photos += photos_in(scene.folder / folder).size();
  if (scene.frames.size() * 10 < photos * 9) {
    scene.notes.push_back(fmt::format(
        "COLMAP posed only {} of {} photos; the rest may be blurred or overlap too little",
        scene.frames.size(), photos));
  }
}

}  // namespace

std::optional<InputPath> find_colmap(const InputPath& opened) {
  const fs::path& path = opened.path();
  if (!is_folder(path)) {
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    constexpr std::array kParts{"cameras", "images", "points3D", "rigs", "frames"};
    const bool is_part = std::ranges::count(kParts, path.stem()) > 0 &&
                         (path.extension() == ".bin" || path.extension() == ".txt");
    return is_part && is_file(path) && is_colmap_model(folder) ? std::optional(InputPath(folder))
                                                               : std::nullopt;
  }
  for (const char* place : kModelPlaces) {
    if (!models_in(path / place).empty()) return InputPath(path / place);
  }
  return std::nullopt;
}

SceneDescription import_colmap(const fs::path& opened, const InputPath& found) {
  const fs::path& models = found.path();
  SceneDescription scene;
  const ColmapModel model = largest_model(models, scene.notes);
  const auto cameras = read_colmap_cameras(model.folder);
  std::vector<std::string> names;
  names.reserve(model.images.size());
  for (const ColmapImage& image : model.images) names.push_back(tidy_path(image.name));
  std::optional<PhotoPlace> place = find_photo_place(model);
  if (!place) {
    const fs::path& capture = is_folder(opened) ? opened : models;
    place = PhotoPlace{capture, PhotoFinder(capture).find_below(names) ? "" : "images"};
  }
  scene.folder = place->workspace;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const ColmapImage& image = model.images[i];
    scene.add((place->subfolder / names[i]).generic_string(), [&] {
      const auto camera = cameras.find(image.camera);
      if (camera == cameras.end()) fail("the model lacks camera {}; export it again", image.camera);
      const auto& [lens, width, height, parameters] = camera->second;
      return FrameDescription{.intrinsics = lens->intrinsics(width, height, parameters),
                              .pose = pose_from_extrinsics(image.rotation, image.translation)};
    });
  }
  note_low_coverage(scene);
  for (const std::string& name : names_in(model.folder)) {
    if (name.ends_with(".bin") || name.ends_with(".txt"))
      scene.sources.push_back(model.folder / name);
  }
  scene.add_points([&] { return read_colmap_points(model.folder); });
  return scene;
}

}  // namespace hashlight
