// The cameras_sphere.npz of NeuS and the cameras.npz of IDR: a zip of projection matrices, which go
// with the photos and the masks in sorted order.
#include <map>

#include "core/fail.h"
#include "core/folders.h"
#include "core/json_node.h"
#include "math/matrix.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/npy.h"
#include "scene/zip_reader.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The files whose names start with "world_mat_", and which are no larger than a matrix.
std::map<std::string, std::string> unzip_world_matrices(const fs::path& file) {
  constexpr std::size_t kMaxBytes = 512, kMaxEntries = 300'000;  // A frame has up to six arrays.
  std::map<std::string, std::string> arrays;
  std::size_t entries = 0;
  ZipReader zip(file);
  zip.for_each_entry([&](const ZipEntry& entry) {
    if (++entries > kMaxEntries) fail("it holds over {} arrays; keep fewer frames", kMaxEntries);
    if (!entry.name.starts_with("world_mat_") || entry.size > kMaxBytes) return;
    std::string& bytes = arrays[entry.name] = "";
    zip.read_entry([&](std::span<const char> piece) { bytes.append(piece.begin(), piece.end()); });
  });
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
  const auto arrays =
      with_source(found.path().string(), [&] { return unzip_world_matrices(found.path()); });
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
