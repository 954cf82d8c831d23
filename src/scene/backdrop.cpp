#include "scene/backdrop.h"

#include "image/photo.h"

namespace hashlight {

bool has_black_backdrop(const Scene& scene) {
  constexpr int kProbesAlong = 8;
  constexpr float kBlack = 0.02F;  // Leaves room for compression noise.
  std::int64_t probes = 0, black = 0;
  for (const Frame& frame : scene.frames) {
    const Photo& photo = frame.photo;
    if (frame.split != Split::kTrain || photo.bytes.empty()) continue;
    if (photo.has_alpha) return false;
    for (int probe = 0; probe < kProbesAlong; ++probe) {
      const int x = nearest_pixel(probe, kProbesAlong, photo.width);
      const int y = nearest_pixel(probe, kProbesAlong, photo.height);
      for (const Rgba edge : {photo.at(x, 0), photo.at(x, photo.height - 1), photo.at(0, y),
                              photo.at(photo.width - 1, y)}) {
        ++probes;
        if (edge.alpha > 0 && max_component(edge.rgb) < kBlack) ++black;
      }
    }
  }
  return 4 * black > 3 * probes;  // A letterbox covers only half of the edges.
}

}  // namespace hashlight
