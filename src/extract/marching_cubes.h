#pragma once

#include "extract/sparse_field.h"
#include "mesh/surface.h"

namespace hashlight {

/// The field's zero level by marching cubes (Lorensen and Cline, 1987). No edge has more than two
/// faces, and the surface is closed wherever the field is known. Some vertices may have no face.
Surface extract_surface(const SparseField& field);

}  // namespace hashlight
