// The files of one sparse model, binary or text. Since COLMAP 3.12 there are also `rigs` and
// `frames`, which need no reading: `images` still holds each photo's whole pose.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "scene/import/colmap_lenses.h"

namespace hashlight {

struct ColmapCamera {
  const ColmapLens* lens = nullptr;
  double width = 0, height = 0;
  std::vector<double> parameters;
};

/// World to camera, for a camera with x right, y down and z ahead.
struct ColmapImage {
  Mat3d rotation;
  Vec3d translation;
  std::uint64_t camera = 0;
  std::string name;
};

bool is_colmap_model(const std::filesystem::path& folder);

std::map<std::uint64_t, ColmapCamera> read_colmap_cameras(const std::filesystem::path& folder);
std::vector<ColmapImage> read_colmap_images(const std::filesystem::path& folder);
/// Empty if the model has no file of points.
std::vector<Vec3d> read_colmap_points(const std::filesystem::path& folder);

}  // namespace hashlight
