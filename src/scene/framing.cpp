#include "scene/framing.h"

namespace hashlight {

Framing instant_ngp_framing(double scale, Vec3d offset, int extent) {
  return {.rotation = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},
          .scale = scale,
          .offset = offset,
          .extent = extent};
}

}  // namespace hashlight
