#pragma once

#include <string>
#include <vector>

#include "hashlight/splat_model.h"
#include "math/random.h"
#include "math/rotation.h"
#include "splats/backend.h"

namespace hashlight::testing {

/// Splats of all shapes and colours in the cube from −1 to 1, up to `size` long.
inline SplatCloud random_splats(int count, std::uint32_t seed, float size = 0.3F, int degree = 3) {
  SplatCloud cloud{std::vector<Splat>(count), degree};
  for (int i = 0; i < count; ++i) {
    Random random(seed, i);
    const auto around_zero = [&] { return random.uniform3() * 2 - 1; };
    Splat& splat = cloud.splats[i];
    splat.shape = {.position = around_zero(),
                   .opacity_logit = 3 * around_zero().x,
                   .rotation = {around_zero().x, around_zero()},
                   .log_scale = around_zero() + (std::log(size) - 1)};
    for (int k = 0; k < harmonics_up_to(degree); ++k) {
      splat.colors.harmonics[k] = around_zero() * (k == 0 ? 1.5F : 0.2F);
    }
  }
  return cloud;
}

/// Looks at that cube from an angle, with the principal point off the middle.
inline Camera camera_on_cube(int width, int height, Lens lens = {}, Vec3d from = {1.5, -3, 1}) {
  const auto w = static_cast<float>(width), h = static_cast<float>(height);
  return {{width, height, 1.1F * w, 1.2F * w, 0.48F * w, 0.53F * h, lens},
          {rotation_with_z(normalize(from), {0.1, 0, 1}), from}};
}

/// Smooth colours, with a transparent part and a masked one.
inline Photo striped_photo(int width, int height) {
  Photo photo{.width = width, .height = height, .has_alpha = true};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const auto wave = [&](double a, double b) {
        return static_cast<std::uint8_t>(128 + 100 * std::sin(a * x + b * y));
      };
      const auto alpha = static_cast<std::uint8_t>(x < 4 ? 90 : 255);
      if (y < 3) {
        photo.bytes.insert(photo.bytes.end(), {255, 0, 255, 0});
      } else {
        photo.bytes.insert(photo.bytes.end(),
                           {wave(0.3, 0.1), wave(0.1, 0.4), wave(0.2, 0), alpha});
      }
    }
  }
  return photo;
}

/// PlayCanvas's compressed PLY of one splat: a third of the way across its chunk's ranges, with
/// the quaternion's y the largest, and harmonics of degree 1.
inline std::string compressed_ply() {
  std::string file = "ply\nformat binary_little_endian 1.0\nelement chunk 1\n";
  for (const std::string kind : {"", "scale_"}) {
    for (const char* end : {"min_", "max_"}) {
      for (const char* axis : {"x\n", "y\n", "z\n"})
        file += "property float " + (end + kind) + axis;
    }
  }
  file += "element vertex 1\n";
  for (const std::string word : {"position", "rotation", "scale", "color"}) {
    file += "property uint packed_" + word + '\n';
  }
  file += "element sh 1\n";
  for (int i = 0; i < 9; ++i) file += "property uchar f_rest_" + std::to_string(i) + '\n';
  const float ranges[] = {0, 0, 0, 3, 6, 9, -4, -4, -4, -1, -1, -1};
  constexpr std::uint32_t kThirds = 682U << 21 | 341 << 11 | 682;
  const std::uint32_t words[] = {kThirds, 2U << 30 | 945 << 20 | 512 << 10 | 512, kThirds,
                                 0xff8000cc};
  return file + "end_header\n" + std::string(reinterpret_cast<const char*>(ranges), sizeof ranges) +
         std::string(reinterpret_cast<const char*>(words), sizeof words) +
         "\x80\x80\x80\x90\x80\x80\x80\x80\x80";
}

inline splats::Target target_of(const Photo& photo, float ssim_share) {
  return {photo.bytes.data(), photo.format, {0.9F, 1.1F, 1}, {0.2F, 0.7F, 0.4F}, ssim_share};
}

}  // namespace hashlight::testing
