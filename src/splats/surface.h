// What a picture of depths shows: points and normals.
#pragma once

#include "hashlight/camera.h"
#include "hashlight/picture.h"
#include "hashlight/render.h"

namespace hashlight::splats {

SurfaceMap surface_of(DepthMap map, const Camera& camera);

}  // namespace hashlight::splats
