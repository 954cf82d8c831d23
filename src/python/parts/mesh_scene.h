// A mesh with its materials, to and from the members of the package's classes.
#pragma once

#include "hashlight/mesh_scene.h"
#include "python/keywords.h"

namespace hashlight::python {

/// From and to an array of height × width × RGBA.
LinearImage image_from(const Keywords& keywords, const char* name);
py::array array_of(LinearImage image);

Vec3 vector_from(const Keywords& keywords, const char* name);
py::array array_of(Vec3 vector);
/// None if there are none.
py::object array_of(std::vector<Vec3> vectors);

Material material_from(const py::dict& members);
py::dict members_of(const Material& material);

MeshScene mesh_scene_from(const py::dict& members);
py::dict members_of(MeshScene scene);

}  // namespace hashlight::python
