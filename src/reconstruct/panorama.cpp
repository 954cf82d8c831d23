#include "reconstruct/panorama.h"

#include <algorithm>

#include "camera/lens.h"
#include "camera/stated_camera.h"
#include "core/file.h"
#include "image/codec/codec.h"
#include "image/photo.h"
#include "image/tone.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr double kFaceAngle = 110 * kRadiansPerDegree;
constexpr int kLargestFace = 1200;

/// The side of a face whose middle is as fine as the panorama.
double full_face_side(int panorama_width) {
  return panorama_width * std::tan(kFaceAngle / 2) / std::numbers::pi;
}

/// From the face's camera to the panorama's.
Mat3d face_rotation(int face) {
  return turn_about({0, 1, 0}, -2 * std::numbers::pi * face / kPanoramaFaces);
}

/// Columns go on around the sphere.
float grey_at(const Photo& panorama, int x, int y) {
  const Vec3 color =
      panorama.at((x + panorama.width) % panorama.width, std::clamp(y, 0, panorama.height - 1)).rgb;
  return luminance(color);
}

float bilinear_grey(const Photo& panorama, Vec2 pixel) {
  const float left = std::floor(pixel.x - 0.5F), top = std::floor(pixel.y - 0.5F);
  const auto row = [&](int down) {
    const int x = static_cast<int>(left), y = static_cast<int>(top) + down;
    return mix(grey_at(panorama, x, y), grey_at(panorama, x + 1, y), pixel.x - 0.5F - left);
  };
  return mix(row(0), row(1), pixel.y - 0.5F - top);
}

/// The XMP data of Google's Photo Sphere, which 360° cameras write.
bool is_tagged_as_panorama(const fs::path& picture) {
  constexpr std::size_t kHeaderBytes = 1 << 20, kReach = 40;
  const std::vector<std::uint8_t> bytes = read_file(picture, kHeaderBytes);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::size_t at = text.find(":ProjectionType");
  return at != std::string_view::npos &&
         text.substr(at, kReach).find("equirectangular") != std::string_view::npos;
}

bool wraps_around(const Photo& photo) {
  const int step = std::max(photo.width / 16, 2);
  const auto between_columns = [&](int a, int b) {
    float sum = 0;
    for (int y = 0; y < photo.height; ++y) {
      sum += std::abs(grey_at(photo, a, y) - grey_at(photo, b, y));
    }
    return sum;
  };
  const auto along_row = [&](int y) {
    float sum = 0;
    for (int x = 0; x < photo.width; ++x) {
      sum += std::abs(grey_at(photo, x, y) - grey_at(photo, x + step, y));
    }
    return sum;
  };
  // A plain backdrop has equal edges too, but then so are the columns beside them.
  const float beside = (between_columns(0, step) + between_columns(-1, -1 - step)) / 2;
  return between_columns(0, -1) + 0.005F * static_cast<float>(photo.height) < 0.6F * beside &&
         std::min(along_row(0), along_row(photo.height - 1)) < 0.3F * along_row(photo.height / 2);
}

}  // namespace

bool is_panorama(const fs::path& picture) {
  return is_tagged_as_panorama(picture) || wraps_around(load_photo(picture));
}

Intrinsics panorama_intrinsics(int width, int height) {
  return fit_intrinsics(whole_sphere(LensModel::kPanorama, width, height), width, height, 1);
}

Intrinsics face_intrinsics(int panorama_width) {
  const int side = std::clamp(static_cast<int>(full_face_side(panorama_width)), 1, kLargestFace);
  return fit_intrinsics({.focal_x = StatedFocal{kFaceAngle, StatedFocal::kFieldOfView}}, side, side,
                        1);
}

void write_faces(const fs::path& panorama, int width, std::span<const fs::path> files) {
  const Intrinsics lens = face_intrinsics(width);
  const int downscale = std::max(1, static_cast<int>(full_face_side(width) / lens.width));
  const Photo photo = load_photo(panorama, downscale);
  const Intrinsics sphere = panorama_intrinsics(photo.width, photo.height);
  for (int face = 0; face < kPanoramaFaces; ++face) {
    const Mat3 rotation = face_rotation(face).as<float>();
    std::vector<std::uint8_t> pixels;
    for (int y = 0; y < lens.height; ++y) {
      for (int x = 0; x < lens.width; ++x) {
        const Vec2 pixel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
        const Vec2 seen = project(sphere, rotation * unproject(lens, pixel));
        pixels.push_back(quantize<std::uint8_t>(bilinear_grey(photo, seen)));
      }
    }
    write_png(files[face], lens.width, lens.height, 1, pixels);
  }
}

Pose panorama_pose(std::span<const PlacedFace> faces) {
  std::vector<Pose> poses;
  for (const auto& [face, pose] : faces) {
    poses.push_back({pose.rotation * transpose(face_rotation(face)), pose.position});
  }
  const auto angle = [](const Pose& a, const Pose& b) {  // Roughly, and only if it is small.
    return std::max(length(a.rotation.y - b.rotation.y), length(a.rotation.z - b.rotation.z));
  };
  const Pose medoid = std::ranges::min(poses, {}, [&](const Pose& pose) {
    double sum = 0;
    for (const Pose& other : poses) sum += angle(pose, other);
    return sum;
  });
  std::erase_if(poses, [&](const Pose& pose) { return angle(pose, medoid) > kRadiansPerDegree; });
  Vec3d up, back, position;
  for (const Pose& pose : poses) {
    up += pose.rotation.y;
    back += pose.rotation.z;
    position += pose.position / static_cast<double>(poses.size());
  }
  return {rotation_with_z(normalize(back), up), position};
}

}  // namespace hashlight
