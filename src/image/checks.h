// Checks of the images that a caller may have built. Each throws `Error` unless the arrays fit the
// stated size.
#pragma once

#include "hashlight/picture.h"
#include "hashlight/render.h"

namespace hashlight {

void check_photo(const Photo& photo);
void check_picture(const Picture& picture);
/// It may be empty.
void check_depth_map(const DepthMap& map);
void check_depths(const SurfaceMap& surface);
void check_normals(const SurfaceMap& surface);

}  // namespace hashlight
