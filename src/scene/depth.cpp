#include "scene/depth.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/file.h"
#include "image/codec/codec.h"
#include "image/photo.h"
#include "scene/import/npy.h"

namespace hashlight {
namespace {

DepthMap counts_in_image(Bytes file) {
  const Photo image = decode_photo(file, {.as_data = true});
  const float full = image.format.wide ? 65535 : 255;
  DepthMap map{image.width, image.height};
  map.depths.reserve(std::size_t{1} * map.width * map.height);
  for (int y = 0; y < map.height; ++y) {
    for (int x = 0; x < map.width; ++x)
      map.depths.push_back(std::round(image.at(x, y).rgb.x * full));
  }
  return map;
}

DepthMap counts_in_table(const std::filesystem::path& file) {
  const NumberTable table = read_npy(file, [&](int rows, int columns) {
    try {
      check_photo_size(columns, rows);
    } catch (const Error& error) {
      fail("{}: {}", file.string(), error.what());
    }
  });
  return {table.columns, table.rows, {table.values.begin(), table.values.end()}};
}

}  // namespace

double usual_depth_unit(const std::filesystem::path& file) {
  const std::vector<std::uint8_t> head = read_file(file, 16);
  return holds_floats(header_needs_whole_file(head) ? read_photo_file(file) : head) ? 1 : 1e-3;
}

void check_depth_covers(const DepthMap& map, const Photo& photo) {
  // A depth sensor's shape may be slightly off the camera's, as in ScanNet.
  const double stretch = 1.0 * map.width * photo.height / map.height / photo.width;
  if (!(std::abs(stretch - 1) < 0.005)) check_covers(map.width, map.height, photo);
}

DepthMap load_depth(const std::filesystem::path& file, std::optional<double> unit,
                    const Photo& photo) {
  std::vector<std::uint8_t> bytes = read_file(file, 8);
  DepthMap counts;
  if (is_npy(bytes)) {
    counts = counts_in_table(file);
  } else {
    bytes = read_photo_file(file);
  }
  try {
    if (!is_npy(bytes))
      counts = holds_floats(bytes) ? decode_float_depth(bytes) : counts_in_image(bytes);
    check_depth_covers(counts, photo);
  } catch (const Error& error) {
    fail("{}: {}", file.string(), error.what());
  }

  // Taking the nearest value invents no surface between a near one and a far one.
  const auto scale = static_cast<float>(unit ? *unit : usual_depth_unit(file));
  DepthMap map{std::min(counts.width, photo.width), std::min(counts.height, photo.height)};
  map.depths.reserve(std::size_t{1} * map.width * map.height);
  for (int y = 0; y < map.height; ++y) {
    const std::size_t row = nearest_pixel(y, map.height, counts.height);
    for (int x = 0; x < map.width; ++x) {
      const float depth =
          scale * counts.depths[row * counts.width + nearest_pixel(x, map.width, counts.width)];
      // Renderers mark the background with infinity or 1e10.
      map.depths.push_back(depth > 0 && depth < 1e9F ? depth : 0);
    }
  }
  return map;
}

}  // namespace hashlight
