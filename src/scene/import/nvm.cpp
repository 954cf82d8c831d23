// VisualSFM's NVM. Only its first model, the largest, is read.
#include "core/fail.h"
#include "core/readers.h"
#include "math/rotation.h"
#include "scene/import/camera_files.h"
#include "scene/import/conventions.h"
#include "scene/import/importers.h"
#include "scene/import/listed_photos.h"
#include "scene/import/observed_extents.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

LineReader& next_nvm_line(LineReader& in) {
  if (!in.next_line()) in.refuse("the file ends too soon");
  return in;
}

/// The first line may go on with "FixedK fx cx fy cy".
StatedIntrinsics nvm_fixed_intrinsics(LineReader& in) {
  if (next_nvm_line(in).word() != "NVM_V3") {
    in.refuse("only NVM_V3 with quaternions is supported");
  }
  if (in.word() != "FixedK") return {};
  const std::vector<double> k{in.number(), in.number(), in.number(), in.number()};
  return {.focal_x = StatedFocal{k[0]}, .focal_y = StatedFocal{k[2]}, .cx = k[1], .cy = k[3]};
}

/// `v` is f, the quaternion from the world to the camera, the centre, and r. That leads from the
/// photo to the ideal plane, the other way than k1.
FrameDescription nvm_frame(const std::vector<double>& v, StatedIntrinsics stated) {
  if (!stated.focal_x) stated.focal_x = StatedFocal{v[0]};
  return {.intrinsics = with_brown_lens(stated, {-v[8]}),
          .pose = pose_from_opencv(transpose(rotation_of_quaternion(v[1], {v[2], v[3], v[4]})),
                                   {v[5], v[6], v[7]})};
}

bool is_nvm(const InputPath& file) { return file.head().starts_with("NVM_V3"); }

}  // namespace

std::optional<InputPath> find_nvm(const InputPath& opened) {
  return find_camera_file(opened, {{""}, {".nvm"}, is_nvm});
}

SceneDescription import_nvm(const fs::path& opened, const InputPath& found) {
  constexpr int kNumbers = 10;
  LineReader in(found.path());
  const StatedIntrinsics fixed = nvm_fixed_intrinsics(in);
  const std::uint64_t count = next_nvm_line(in).index();
  check_frame_count(found.path(), count);
  std::vector<std::string> names;
  std::vector<std::string> cameras;
  while (names.size() < count) {
    // A name may hold blanks, so the numbers are counted from the end.
    const std::vector<std::string_view> words = parts_of(next_nvm_line(in).rest(), " \t");
    if (words.size() <= kNumbers) in.refuse("the line ends too soon");
    names.emplace_back(words[0].begin(), words.end()[-kNumbers - 1].end());
    cameras.emplace_back(words.end()[-kNumbers].begin(), words.back().end());
  }
  const ListedPhotos photos(opened, found.path(), names);
  SceneDescription scene{.folder = photos.folder()};
  for (std::size_t i = 0; i < count; ++i) {
    scene.add(photos[i],
              [&] { return nvm_frame(numbers_in(cameras[i], "its line", kNumbers), fixed); });
  }
  ObservedExtents observed(count);
  scene.add_points([&] {
    std::vector<Vec3d> points;
    for (std::uint64_t left = next_nvm_line(in).index(); left > 0; --left) {
      points.push_back({next_nvm_line(in).number(), in.number(), in.number()});
      for (int channel = 0; channel < 3; ++channel) in.word();  // The colour.
      observed.add(in.rest());
    }
    return points;
  });
  if (!fixed.cx) observed.warn_of_resizing(photos, scene);
  return scene;
}

}  // namespace hashlight
