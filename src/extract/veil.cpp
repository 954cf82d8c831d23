#include "extract/veil.h"

#include "device/parallel.h"
#include "mesh/raster.h"

namespace hashlight {

void stop_at(const Surface& veil, std::span<RenderedView> views) {
  parallel_for(views.size(), 1, [&](std::size_t index) {
    RenderedView& view = views[index];
    const Pinhole& pinhole = view.pinhole();
    std::vector<float> depths = view.depths();
    const auto seen = [&](std::uint32_t vertex) { return pinhole.project(veil.positions[vertex]); };
    for (const auto& [a, b, c] : veil.faces) {
      rasterize(seen(a), seen(b), seen(c), pinhole.width, pinhole.height,
                [&](int pixel, float depth, Vec3 /*weights*/) {
                  if (depths[pixel] != RenderedView::kNothing)
                    depths[pixel] = lesser(depths[pixel], depth);
                });
    }
    view.set_depths(std::move(depths));
  });
}

}  // namespace hashlight
