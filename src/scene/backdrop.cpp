#include "scene/backdrop.h"

#include <algorithm>

#include "image/photo.h"
#include "scene/training_frames.h"

namespace hashlight {
namespace {

bool has_alpha(const Frame* frame) { return frame->photo.has_alpha; }

}  // namespace

bool is_any_photo_cut_out(const Scene& scene) {
  return std::ranges::any_of(training_frames(scene), has_alpha);
}

bool is_cut_out(const Scene& scene) {
  const std::vector<const Frame*> frames = training_frames(scene);
  return !frames.empty() && 10 * std::ranges::count_if(frames, has_alpha) >= 9 * std::ssize(frames);
}

bool has_black_backdrop(const Scene& scene) {
  constexpr int kProbesAlong = 8;
  constexpr float kBlack = 0.02F;  // Leaves room for compression noise.
  if (is_any_photo_cut_out(scene)) return false;
  std::int64_t probes = 0, black = 0;
  for (const Frame* const frame : training_frames(scene)) {
    const Photo& photo = frame->photo;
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
