#pragma once

#include "hashlight/vec.h"
#include "viewer/opengl.h"

namespace hashlight {

/// Fills the viewport with the bound texture, over a background. It needs the window's context.
class FrameShader {
 public:
  FrameShader();
  FrameShader(const FrameShader&) = delete;
  FrameShader& operator=(const FrameShader&) = delete;
  ~FrameShader();

  void draw(Vec3 background) const;

 private:
  GLuint program_;
  GLuint no_vertices_ = 0;  ///< The core profile draws nothing without a vertex array.
};

}  // namespace hashlight
