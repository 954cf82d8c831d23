// The camera path that is filmed if the user gives none.
#pragma once

#include <span>

#include "hashlight/camera_path.h"
#include "hashlight/renderable.h"

namespace hashlight {

/// Once around the middle of the crop box or the model, from the home view. It renders nothing.
CameraPath plain_orbit(const Renderable& model);

/// An orbit if the photos' `views` surround a subject, a sweep if they face it from one side, and
/// else their walk. It keeps out of surfaces, and is zoomed in until a picture of this `aspect`,
/// width over height, shows only what the photos saw. A single view gives the plain orbit.
CameraPath automatic_path(Renderable& model, std::span<const Camera> views, double aspect);

}  // namespace hashlight
