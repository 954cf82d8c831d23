#pragma once

// GLEW must come before any other OpenGL header.
#include <GL/glew.h>

#include <GLFW/glfw3.h>

namespace hashlight::viewer {

/// The corner of a texture that holds a picture, in texels.
struct TexturePart {
  int width, height;
  int whole_width, whole_height;
};

/// Makes the bound texture interpolate, and repeat its edges.
inline void filter_smoothly(GLint when_shrunk) {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, when_shrunk);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace hashlight::viewer
