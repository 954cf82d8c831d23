#include "render/false_color.h"

#include "image/each_pixel.h"
#include "image/palette.h"

namespace hashlight {

Picture false_colors(const SurfaceMap& surface, RenderMode mode, const Camera& camera,
                     const Framing& framing) {
  Picture picture{surface.width, surface.height, std::vector<Rgba>(surface.depths.size())};
  const double middle = greater(length(framing.to_model(camera.pose.position) - 0.5), 0.25);
  const Vec3d center = framing.to_dataset({0.5, 0.5, 0.5});
  each_pixel(picture, [&](Vec2 /*pixel*/, std::size_t i) {
    if (surface.depths[i] == 0) return;
    Vec3 color = surface.normals[i] * 0.5F + 0.5F;
    if (mode == RenderMode::kDepth) {
      color = heat(squash(3 * std::log(middle / (surface.depths[i] * framing.scale))));
    } else if (mode == RenderMode::kPositions) {
      color = each(((surface.points[i] - center) * (5 * framing.scale)).as<float>(), squash);
    }
    picture.pixels[i] = {color, 1};
  });
  return picture;
}

}  // namespace hashlight
