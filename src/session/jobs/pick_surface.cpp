#include "session/jobs/pick_surface.h"

namespace hashlight::job {

Answer PickSurface::run(const Context& context) const {
  const SurfaceMap surface = context.model.renderable().render_surface(camera);
  if (surface.depths.front() > 0) return surface.points.front();
  context.tell("there is no surface at that place");
  return {};
}

}  // namespace hashlight::job
