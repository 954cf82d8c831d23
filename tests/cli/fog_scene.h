#pragma once

#include <fmt/format.h>

#include <cmath>

#include "hashlight/image.h"
#include "support/files.h"

namespace hashlight::testing {

/// A camera file of `count` views of 16×12 pixels, on a circle around the origin.
inline std::string fog_cameras(int count, double radius, int first_photo = 0) {
  std::string frames;
  for (int i = 0; i < count; ++i) {
    const double c = std::cos(0.6 * i), s = std::sin(0.6 * i);
    frames += fmt::format(R"({}{{"file_path": "photos/{}.png", "transform_matrix": )",
                          i > 0 ? "," : "", first_photo + i);
    frames += fmt::format("[[{}, 0, {}, {}], [{}, 0, {}, {}], [0, 1, 0, 0], [0, 0, 0, 1]]}}", -s, c,
                          radius * c, c, s, radius * s);
  }
  return R"({"camera_angle_x": 0.6, "aabb_scale": 1, "frames": [)" + frames + "]}";
}

/// Writes the scene "fog": ten photos that are all orange. A model of it shows something after
/// very few steps, however training is tuned.
inline std::filesystem::path write_fog_scene(const ScratchDir& dir) {
  const Picture orange{16, 12, std::vector<Rgba>(16 * 12, {{1, 0.5F, 0}, 1})};
  for (int i = 0; i < 10; ++i) save_png(dir / fmt::format("fog/photos/{}.png", i), orange, {});
  return dir.write("fog/transforms.json", fog_cameras(10, 4)).parent_path();
}

/// Makes a corner of that scene's photos transparent. Splats of a cut-out object train for all of
/// their time, where others would stop after a moment.
inline void cut_out_fog(const ScratchDir& dir) {
  Picture orange{16, 12, std::vector<Rgba>(16 * 12, {{1, 0.5F, 0}, 1})};
  orange.pixels.front() = {};
  for (int i = 0; i < 10; ++i) save_png(dir / fmt::format("fog/photos/{}.png", i), orange, {});
  dir.write("fog/transforms.json", fog_cameras(10, 4).insert(1, R"("black_transparent": true, )"));
}

/// Writes a camera file into that scene, with new photos that no model of it has trained on.
inline void write_unseen_fog(const ScratchDir& dir, const std::string& name, int count,
                             double radius) {
  constexpr int kFirst = 100;
  for (int i = kFirst; i < kFirst + count; ++i) {
    std::filesystem::copy(dir / "fog/photos/0.png", dir / fmt::format("fog/photos/{}.png", i));
  }
  dir.write("fog/" + name, fog_cameras(count, radius, kFirst));
}

}  // namespace hashlight::testing
