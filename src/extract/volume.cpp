#include "core/file.h"
#include "core/names.h"
#include "core/stage.h"
#include "extract/range_check.h"
#include "extract/region.h"
#include "hashlight/meshing.h"
#include "image/codec/codec.h"
#include "image/photo.h"
#include "mesh/formats/formats.h"

namespace hashlight {
namespace {

std::string nrrd_header(const VolumeLayout& layout) {
  const auto text = [](Vec3d v) { return fmt::format("({},{},{})", v.x, v.y, v.z); };
  return fmt::format(
      "NRRD0004\ntype: float\ndimension: 3\nspace dimension: 3\nsizes: {} {} {}\n"
      "space directions: {} {} {}\nspace origin: {}\nendian: little\nencoding: raw\n\n",
      layout.size.x, layout.size.y, layout.size.z, text(layout.steps.x), text(layout.steps.y),
      text(layout.steps.z), text(layout.first));
}

/// Per unit of the dataset.
std::vector<float> slice_densities(Field& field, const Region& region, int z) {
  std::vector<Vec3d> points;
  for (int y = 0; y < region.size.y; ++y) {
    for (int x = 0; x < region.size.x; ++x) {
      points.push_back(region.to_dataset(Vec3i{x, y, z}.as<float>()));
    }
  }
  std::vector<float> densities = field.densities(points);
  const auto scale = static_cast<float>(field.framing().scale);
  for (float& density : densities) density *= scale;
  return densities;
}

}  // namespace

std::filesystem::path slice_file(const std::filesystem::path& file, int z) {
  if (extension_of(file) != ".png") return file;
  return file.parent_path() / fmt::format("{}_{:04}.png", file.stem().string(), z);
}

void check_volume_writable(const std::filesystem::path& file) {
  const std::string extension = extension_of(file);
  if (extension != ".nrrd" && extension != ".raw" && extension != ".png") {
    fail("{}: not a format for volumes; end the name in .nrrd, .raw or .png", file.string());
  }
  check_writable(slice_file(file, 0));
}

VolumeLayout save_volume(Field& field, const std::filesystem::path& file, int resolution,
                         const OnProgress& progress) {
  check_within("the resolution", resolution, kMinResolution, kMaxVolumeResolution);
  check_volume_writable(file);
  const Region region = Region::of(field, resolution);
  const Vec3i size = region.size;
  const auto& [x_axis, y_axis, z_axis] = region.axes;
  const VolumeLayout layout{
      size, region.origin, {x_axis * region.cell, y_axis * region.cell, z_axis * region.cell}};

  const Stage stage(progress, "sampling density");
  const bool as_slices = extension_of(file) == ".png";
  FileBytes bytes;
  if (extension_of(file) == ".nrrd") append_text(bytes, nrrd_header(layout));
  if (!as_slices) bytes.reserve(bytes.size() + sizeof(float) * size.x * size.y * size.z);
  for (int z = 0; z < size.z; ++z) {
    stage.reach(z, size.z);
    const std::vector<float> densities = slice_densities(field, region, z);
    if (!as_slices) {
      append_array<float>(bytes, densities);
      continue;
    }
    std::vector<std::uint8_t> opacities;
    for (const float density : densities) {
      opacities.push_back(
          quantize<std::uint8_t>(1 - std::exp(-density * static_cast<float>(region.cell))));
    }
    write_png(slice_file(file, z), size.x, size.y, 1, opacities);
  }
  if (!as_slices) write_file_atomically(file, bytes);
  return layout;
}

}  // namespace hashlight
