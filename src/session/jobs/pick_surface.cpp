#include "session/jobs/pick_surface.h"

namespace hashlight::job {

Answer PickSurface::run(const Context& context) const {
  const SurfaceMap surface = context.model.renderable().render_surface(camera);
  return surface.depths.front() > 0 ? Answer(surface.points.front()) : Answer();
}

}  // namespace hashlight::job
