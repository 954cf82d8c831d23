// The library's small structures, to and from the keywords of the package's classes.
#pragma once

#include "hashlight/camera.h"
#include "hashlight/device.h"
#include "hashlight/render.h"
#include "python/keywords.h"

namespace hashlight::python {

/// From the members of a `hashlight.Camera`. Raises `ValueError` unless it is usable.
Camera camera_from(const py::dict& members);
py::dict members_of(const Camera& camera);

CropBox box_from(const py::dict& members);
py::dict members_of(const CropBox& box);

BackendChoice backend_from(const Keywords& keywords);

/// Changes what the keywords of `Testbed.render` state.
void read_render_options(const Keywords& keywords, RenderOptions& options);

}  // namespace hashlight::python
