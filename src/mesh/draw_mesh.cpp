#include <limits>

#include "camera/checks.h"
#include "camera/pinhole.h"
#include "hashlight/mesh.h"
#include "hashlight/renderable.h"
#include "mesh/checks.h"
#include "mesh/formats/formats.h"
#include "mesh/raster.h"

namespace hashlight {
namespace {

Vec3 shares_of(Srgb8 color) { return Vec3i{color[0], color[1], color[2]}.as<float>() / 255; }

/// Draws with a depth buffer.
class MeshCanvas {
 public:
  MeshCanvas(const Mesh& mesh, const Camera& camera, MeshLook look)
      : mesh_(mesh),
        look_(look),
        light_(normalize(camera.pose.rotation * Vec3d{-0.4, 0.5, 1}).as<float>()),
        pinhole_(camera.intrinsics, camera.pose.rotation.as<float>(), {}),
        depths_(std::size_t{1} * pinhole_.width * pinhole_.height,
                std::numeric_limits<float>::infinity()),
        picture_{pinhole_.width, pinhole_.height, std::vector<Rgba>(depths_.size())} {
    for (const Vec3d position : mesh.positions) {
      seen_.push_back(pinhole_.project((position - camera.pose.position).as<float>()));
    }
  }

  void draw_point(std::uint32_t vertex) {
    const int pixel = pinhole_.pixel_at(seen_[vertex]);
    if (pixel >= 0) plot(pixel, seen_[vertex].z, {vertex, vertex, vertex}, {1, 0, 0});
  }

  void draw_face(const Face& face) {
    rasterize(seen_[face[0]], seen_[face[1]], seen_[face[2]], picture_.width, picture_.height,
              [&](int pixel, float depth, Vec3 weights) { plot(pixel, depth, face, weights); });
  }

  Picture finish() { return std::move(picture_); }

 private:
  void plot(int pixel, float depth, const Face& face, Vec3 weights) {
    if (depth >= depths_[pixel]) return;
    depths_[pixel] = depth;
    picture_.pixels[pixel] = {shade(face, weights), 1};
  }

  Vec3 shade(const Face& face, Vec3 weights) const {
    const auto across = [&](const auto& at) {
      return blend(weights, at(face[0]), at(face[1]), at(face[2]));
    };
    if (look_ == MeshLook::kClay) {
      const Vec3 normal = across([&](std::uint32_t i) { return mesh_.normals[i]; });
      return Vec3{0.95F, 0.9F, 0.82F} * (0.2F + 0.8F * greater(dot(normal, light_), 0.0F));
    }
    if (mesh_.uvs.empty())
      return across([&](std::uint32_t i) { return shares_of(mesh_.colors[i]); });
    const Vec3 uv = across([&](std::uint32_t i) { return Vec3{mesh_.uvs[i].x, mesh_.uvs[i].y}; });
    return shares_of(texel_at(mesh_.texture, {uv.x, uv.y}));
  }

  const Mesh& mesh_;
  MeshLook look_;
  Vec3 light_;
  Pinhole pinhole_;
  std::vector<Vec3> seen_;  ///< Each vertex, projected.
  std::vector<float> depths_;
  Picture picture_;
};

}  // namespace

Picture draw_mesh(const Mesh& mesh, const Camera& camera, MeshLook look) {
  check_mesh(mesh, {.normals = look == MeshLook::kClay, .colors = look != MeshLook::kClay});
  check_camera(camera, kMaxPictureSide);
  MeshCanvas canvas(mesh, camera, look);
  for (const Face& face : mesh.faces) canvas.draw_face(face);
  for (std::uint32_t i = 0; mesh.faces.empty() && i < mesh.positions.size(); ++i) {
    canvas.draw_point(i);
  }
  return canvas.finish();
}

}  // namespace hashlight
