// Taking the lumps out of a surface and keeping its edges. Normals are filtered bilaterally (Zheng,
// Fu, Au and Tai, "Bilateral Normal Filtering for Mesh Denoising", 2011), and the vertices then
// move to agree with them (Sun, Rosin, Martin and Langbein, "Fast and Effective Feature-Preserving
// Mesh Denoising", 2007).
#pragma once

#include "mesh/surface.h"

namespace hashlight {

/// The reach, in edges, grows with the root of `rounds`.
void denoise(Surface& surface, int rounds);

}  // namespace hashlight
