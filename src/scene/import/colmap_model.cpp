#include "scene/import/colmap_model.h"

#include <algorithm>

#include "core/fail.h"
#include "core/folders.h"
#include "core/readers.h"
#include "math/rotation.h"
#include "scene/import/importers.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using ColmapCameras = std::map<std::uint64_t, ColmapCamera>;

/// As in COLMAP, the binary files count if there are both kinds.
bool is_binary_model(const fs::path& folder) {
  return is_file(folder / "cameras.bin") && is_file(folder / "images.bin");
}

[[noreturn]] void refuse_colmap_lens(const fs::path& file, std::string_view name) {
  fail("{}: the camera model {} is unknown; run `colmap image_undistorter` and open the result",
       file.string(), name);
}

/// The length of the list that follows, whose items take at least `item_size` bytes.
std::uint64_t list_length(BinaryReader& in, std::uint64_t item_size) {
  return in.checked_count(in.read<std::uint64_t>(), item_size);
}

void skip_list(BinaryReader& in, std::uint64_t item_size) {
  in.skip(list_length(in, item_size) * item_size);
}

Vec3d three_numbers(LineReader& in) { return {in.number(), in.number(), in.number()}; }

ColmapCameras binary_cameras(const fs::path& file) {
  BinaryReader in(file);
  ColmapCameras cameras;
  for (std::uint64_t left = list_length(in, 40); left > 0; --left) {
    ColmapCamera& camera = cameras[in.read<std::uint32_t>()];
    const auto model = in.read<std::uint32_t>();
    if (model >= colmap_lenses().size()) refuse_colmap_lens(file, fmt::format("number {}", model));
    camera = {&colmap_lenses()[model], static_cast<double>(in.read<std::uint64_t>()),
              static_cast<double>(in.read<std::uint64_t>()),
              std::vector<double>(colmap_lenses()[model].parameter_count())};
    for (double& value : camera.parameters) value = in.read<double>();
  }
  return cameras;
}

ColmapCameras text_cameras(const fs::path& file) {
  ColmapCameras cameras;
  for (LineReader in(file); in.next_line();) {
    ColmapCamera& camera = cameras[in.index()];
    const std::string_view model = in.word();
    camera = {find_colmap_lens(model), in.number(), in.number()};
    if (camera.lens == nullptr) refuse_colmap_lens(file, model.substr(0, 40));
    while (!in.rest().empty()) camera.parameters.push_back(in.number());
    if (std::ssize(camera.parameters) != camera.lens->parameter_count()) {
      in.refuse(fmt::format("{} takes {} parameters, not {}", model, camera.lens->parameter_count(),
                            camera.parameters.size()));
    }
  }
  if (cameras.empty()) fail("{}: it lists no camera; copy or export it again", file.string());
  return cameras;
}

std::vector<ColmapImage> binary_images(const fs::path& file) {
  BinaryReader in(file);
  const std::uint64_t count = list_length(in, 73);
  check_frame_count(file, count);
  std::vector<ColmapImage> images;
  while (images.size() < count) {
    in.skip(4);  // The id.
    const auto w = in.read<double>();
    images.push_back({rotation_of_quaternion(w, in.read<Vec3d>()), in.read<Vec3d>(),
                      in.read<std::uint32_t>(), in.text_until('\0')});
    skip_list(in, 24);  // The observations.
  }
  return images;
}

constexpr bool may_be_among_numbers(char c) {
  return (c >= '0' && c <= '9') || c == '.' || c == ' ' || c == '-' || c == '+' || c == 'e' ||
         c == 'E' || c == '\t';
}

std::vector<ColmapImage> text_images(const fs::path& file) {
  std::vector<ColmapImage> images;
  bool observations_next = false;
  for (LineReader in(file); in.next_line();) {
    // An image's second line may be empty or left out, so it is known by having only numbers.
    const bool only_numbers = std::ranges::all_of(in.rest(), may_be_among_numbers);
    observations_next = !(observations_next && only_numbers);
    if (!observations_next) continue;
    in.index();
    const double w = in.number();
    images.push_back({rotation_of_quaternion(w, three_numbers(in)), three_numbers(in), in.index(),
                      std::string(in.rest())});
    if (in.rest().empty()) in.refuse("the photo's name is missing");
    check_frame_count(file, images.size());
  }
  return images;
}

std::vector<Vec3d> binary_points(const fs::path& file) {
  BinaryReader in(file);
  std::vector<Vec3d> points(list_length(in, 51));
  for (Vec3d& point : points) {
    in.skip(8);  // The id.
    point = in.read<Vec3d>();
    in.skip(11);       // The colour and the error.
    skip_list(in, 8);  // The track.
  }
  return points;
}

std::vector<Vec3d> text_points(const fs::path& file) {
  std::vector<Vec3d> points;
  for (LineReader in(file); in.next_line();) {
    in.index();
    points.push_back(three_numbers(in));
  }
  return points;
}

}  // namespace

bool is_colmap_model(const fs::path& folder) {
  return is_binary_model(folder) ||
         (is_file(folder / "cameras.txt") && is_file(folder / "images.txt"));
}

ColmapCameras read_colmap_cameras(const fs::path& folder) {
  return is_binary_model(folder) ? binary_cameras(folder / "cameras.bin")
                                 : text_cameras(folder / "cameras.txt");
}

std::vector<ColmapImage> read_colmap_images(const fs::path& folder) {
  return is_binary_model(folder) ? binary_images(folder / "images.bin")
                                 : text_images(folder / "images.txt");
}

std::vector<Vec3d> read_colmap_points(const fs::path& folder) {
  const bool binary = is_binary_model(folder);
  const fs::path file = folder / (binary ? "points3D.bin" : "points3D.txt");
  if (!is_file(file)) return {};
  return binary ? binary_points(file) : text_points(file);
}

}  // namespace hashlight
