#pragma once

// GLEW must come before any other OpenGL header.
#include <GL/glew.h>

#include <GLFW/glfw3.h>

#include "hashlight/camera.h"

namespace hashlight::viewer {

/// A picture with its depths, in rows from the top. It fills a corner of its two textures.
struct TexturedFrame {
  Camera camera;
  GLuint colors = 0, depths = 0;
  int whole_width = 0, whole_height = 0;
  float depth_unit = 0;  ///< How long a depth of 1 is in the user's frame; 0 if it has no depths.
};

inline Vec2 picture_size(const Camera& camera) {
  return {static_cast<float>(camera.intrinsics.width),
          static_cast<float>(camera.intrinsics.height)};
}

/// Makes the bound texture interpolate, and repeat its edges.
inline void filter_smoothly(GLint when_shrunk) {
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, when_shrunk);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

inline void delete_textures(const TexturedFrame& frame) {
  glDeleteTextures(1, &frame.colors);
  glDeleteTextures(1, &frame.depths);
}

/// Gives the frame new, empty textures.
inline void renew_textures(TexturedFrame& frame, int width, int height) {
  delete_textures(frame);
  const auto make = [&](GLuint& texture, GLint format, GLenum channels) {
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, channels, GL_FLOAT, nullptr);
  };
  make(frame.colors, GL_RGBA8, GL_RGBA);
  filter_smoothly(GL_LINEAR);
  make(frame.depths, GL_R32F, GL_RED);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glBindTexture(GL_TEXTURE_2D, 0);
  frame.whole_width = width;
  frame.whole_height = height;
}

}  // namespace hashlight::viewer
