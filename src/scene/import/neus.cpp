// The cameras_sphere.npz of NeuS and the cameras.npz of IDR: a zip of projection matrices, which go
// with the photos and the masks in sorted order.
#include <minizip/unzip.h>
#include <array>
#include <map>
#include <memory>
#include "core/fail.h"
#include "core/folders.h"
#include "math/matrix.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/npy.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The files whose names start with "world_mat_", each cut to a length that holds any matrix.
std::map<std::string, std::string> unzip_world_matrices(const fs::path& file) {
  const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen64(file.c_str()), unzClose);
  const auto check = [&](bool fine) {
    if (!fine) fail("{}: the archive is damaged; copy it again", file.string());
  };
  check(zip != nullptr);
  std::map<std::string, std::string> arrays;
  std::size_t entries = 0;
  for (int status = unzGoToFirstFile(zip.get()); status != UNZ_END_OF_LIST_OF_FILE;
       status = unzGoToNextFile(zip.get())) {
    check_frame_count(file, ++entries / 6);  // A frame has up to six arrays.
    std::array<char, 64> name{};
    check(status == UNZ_OK &&
          unzGetCurrentFileInfo64(zip.get(), nullptr, name.data(), name.size() - 1, nullptr, 0,
                                  nullptr, 0) == UNZ_OK);
    if (!std::string_view(name.data()).starts_with("world_mat_")) continue;
    std::array<char, 512> bytes{};
    check(unzOpenCurrentFile(zip.get()) == UNZ_OK);
    const int size = unzReadCurrentFile(zip.get(), bytes.data(), bytes.size());
    check(unzCloseCurrentFile(zip.get()) == UNZ_OK && size >= 0);
    arrays[name.data()].assign(bytes.data(), size);
  }
  return arrays;
}

/// Splits K·[R|t] by Gram-Schmidt from the last row up. The skew is dropped.
FrameDescription frame_of_projection(const std::vector<double>& p) {
  const Mat3d m = matrix_of_rows(p, 4);
  const Mat3d rows = transpose(m);
  const double factor = std::copysign(length(rows.z), determinant(m));
  const Vec3d ahead = rows.z / factor;
  const double cx = dot(rows.x, ahead) / factor;
  const double cy = dot(rows.y, ahead) / factor;
  const Vec3d down = rows.y / factor - ahead * cy;
  const Vec3d right = cross(normalize(down), ahead);
  // These files put the centres of pixels at whole numbers.
  return {
      .intrinsics = {.focal_x = StatedFocal{dot(rows.x, right) / factor},
                     .focal_y = StatedFocal{length(down)},
                     .cx = cx + 0.5,
                     .cy = cy + 0.5},
      .pose = pose_from_opencv({right, normalize(down), ahead}, solve(m, -translation_of_rows(p)))};
}

bool is_neus(const InputPath& file) {
  return file.head().starts_with("PK") && file.mentions("_mat_0.npy");
}

}  // namespace

std::optional<InputPath> find_neus(const InputPath& opened) {
  for (const char* name : {"cameras_sphere.npz", "cameras.npz"}) {
    if (InputPath file(opened.path() / name); is_neus(file)) return file;
  }
  return find_camera_file(opened, {{""}, {".npz"}, is_neus});
}

SceneDescription import_neus(const fs::path& /*opened*/, const InputPath& found) {
  const std::map<std::string, std::string> arrays = unzip_world_matrices(found.path());
  const auto key = [](std::size_t i) { return fmt::format("world_mat_{}.npy", i); };
  std::size_t count = 0;
  while (arrays.contains(key(count))) ++count;
  SceneDescription scene{.folder = found.path().parent_path()};
  const std::string folder =
      is_folder(scene.folder / "images") && !is_folder(scene.folder / "image") ? "images/"
                                                                               : "image/";
  const std::vector<std::string> photos = photos_in(scene.folder / folder);
  if (photos.size() != count) {
    fail("{}: it poses {} photos, but {} has {}; keep exactly the posed photos there",
         found.path().string(), count, folder, photos.size());
  }
  const std::vector<std::string> masks = photos_in(scene.folder / "mask");
  scene.masks_are_silhouettes = masks.size() == count;
  if (!masks.empty() && masks.size() != count) {
    scene.notes.push_back(fmt::format(
        "mask/ has {} files for {} photos, so they are not paired by order", masks.size(), count));
  }
  for (std::size_t i = 0; i < count; ++i) {
    scene.add(folder + photos[i], [&] {
      FrameDescription frame = frame_of_projection(parse_npy_projection(arrays.at(key(i))));
      if (scene.masks_are_silhouettes) frame.mask = "mask/" + masks[i];
      return frame;
    });
  }
  return scene;
}

}  // namespace hashlight
