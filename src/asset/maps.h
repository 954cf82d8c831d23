// Between a mesh's 8-bit textures and the linear ones that are fitted.
#pragma once

#include "hashlight/linear_image.h"
#include "mesh/atlas/atlas.h"

namespace hashlight::fitting {

enum class Encoding : std::uint8_t { kLinear, kSrgb };

/// Where the faces of a textured mesh lie on `size` texels a side. They count as one chart, since
/// on a smaller texture than the mesh's own, charts may share texels.
Atlas atlas_of(const Mesh& mesh, int size);

/// Decoded, and averaged down to `size`.
LinearImage shrunk(const Texture& texture, int size, Encoding encoding);
Texture texture_of(const LinearImage& image, Encoding encoding);

/// `fitted` at the size of `baked`, with the detail that it is too coarse for taken from there.
Texture with_detail_of(const Texture& baked, const LinearImage& fitted);

}  // namespace hashlight::fitting
