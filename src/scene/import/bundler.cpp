// Bundler's bundle.out, which RealityCapture and others write too. Its camera axes are ours.
#include "core/fail.h"
#include "core/folders.h"
#include "core/readers.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/listed_photos.h"
#include "scene/import/observed_extents.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

void next_bundler_line(LineReader& in) {
  if (!in.next_line()) in.refuse("the file ends too soon");
}

Vec3d bundler_vector(LineReader& in) {
  next_bundler_line(in);
  return {in.number(), in.number(), in.number()};
}

fs::path find_bundler_list(const fs::path& file) {
  const fs::path folder = file.parent_path();
  for (const fs::path& list :
       {fs::path(file).replace_extension(".lst"), fs::path(file).concat(".list.txt"),
        folder / "list.txt", folder / "../list.txt"}) {
    if (is_file(list)) return list;
  }
  const std::vector<std::string> lists = files_ending_in(folder, ".lst");
  if (lists.size() == 1) return folder / lists[0];
  fail("{}: it names no photos; put its list.txt or .lst file beside it", file.string());
}

/// A name may hold blanks, and may be followed by 0 and a focal length.
std::vector<std::string> bundler_names(const fs::path& list) {
  const std::string text = read_camera_text(list, 64);
  std::vector<std::string> names;
  for (std::string_view line : parts_of(text, "\r\n")) {
    const std::vector<std::string_view> words = parts_of(line, " \t");
    if (words.empty()) continue;
    const bool has_focal = words.size() > 2 && words.end()[-2] == "0" && parse_number(words.back());
    const std::string_view last = words.end()[has_focal ? -3 : -1];
    names.emplace_back(words[0].begin(), last.end());
  }
  return names;
}

bool is_bundler(const InputPath& file) { return file.head().starts_with("# Bundle file"); }

}  // namespace

std::optional<InputPath> find_bundler(const InputPath& opened) {
  if (InputPath whole(opened.path() / "bundle/bundle.out"); is_bundler(whole)) return whole;
  return find_camera_file(opened, {{"", "bundle"}, {".out"}, is_bundler});
}

SceneDescription import_bundler(const fs::path& opened, const InputPath& found) {
  LineReader in(found.path());
  next_bundler_line(in);
  const std::uint64_t count = in.index();
  const std::uint64_t point_count = in.index();
  check_frame_count(found.path(), count);
  const fs::path list = find_bundler_list(found.path());
  const std::vector<std::string> names = bundler_names(list);
  if (names.size() != count) {
    fail("{}: it has {} cameras, but {} names {} photos; export both again", found.path().string(),
         count, list.string(), names.size());
  }
  const ListedPhotos photos(opened, found.path(), names);
  SceneDescription scene{.folder = photos.folder(), .sources = {list}};
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3d lens = bundler_vector(in);
    const Mat3d axes{bundler_vector(in), bundler_vector(in), bundler_vector(in)};
    const Vec3d translation = bundler_vector(in);
    scene.add(photos[i], [&] {
      if (lens.x == 0) refuse_unplaced("Bundler");
      return FrameDescription{
          .intrinsics = with_brown_lens({.focal_x = StatedFocal{lens.x}}, {lens.y, lens.z}),
          .pose = pose_from_axes(axes, -(axes * translation))};
    });
  }
  ObservedExtents observed(count);
  scene.add_points([&] {
    std::vector<Vec3d> points;
    while (points.size() < point_count) {
      points.push_back(bundler_vector(in));
      next_bundler_line(in);  // The colour.
      next_bundler_line(in);
      observed.add(in.rest());
    }
    return points;
  });
  observed.warn_of_resizing(photos, scene);
  return scene;
}

}  // namespace hashlight
