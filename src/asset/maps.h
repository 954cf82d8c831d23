// Between a mesh's 8-bit textures and the smaller, linear ones that are fitted.
#pragma once

#include "hashlight/linear_image.h"
#include "hashlight/mesh.h"

namespace hashlight {

/// `fitted` at the size of `baked`, with the detail that it is too coarse for taken from there.
Texture with_detail_of(const Texture& baked, const LinearImage& fitted);

/// Linear values, blurred over a few texels.
Texture blurred_texture(const LinearImage& fitted);

}  // namespace hashlight
