// Writing frames straight into OpenGL textures.
#pragma once

#include "device/cuda/runtime.cuh"
#include "hashlight/picture.h"

namespace hashlight::cuda {

/// A picture in device memory.
struct FrameView {
  Rgba* pixels;
  int width, height;
  const float* depths = nullptr;  ///< One for each pixel, if the engine has them.
};

/// Null if the current OpenGL context is not on this GPU.
std::unique_ptr<SharedTexture> share_texture(unsigned name);

/// Writes the frame into the texture's top left corner, and waits for that. Its depths go where
/// `SharedFrame` says, with a unit of 1.
void write_texture(Queue& queue, const FrameView& frame, SharedTexture& texture);

}  // namespace hashlight::cuda
