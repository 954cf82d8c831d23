// Writing frames straight into OpenGL textures.
#pragma once

#include "backend/cuda/render.cuh"

namespace hashlight::cuda {

/// Null if the current OpenGL context is not on this GPU.
std::unique_ptr<SharedTexture> share_texture(unsigned name);

/// Writes the frame into the texture's top left corner, and waits for that.
void write_texture(Queue& queue, const FrameView& frame, SharedTexture& texture);

}  // namespace hashlight::cuda
