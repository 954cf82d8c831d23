#pragma once

#include <span>

#include "viewer/display/mark.h"
#include "viewer/display/program.h"

namespace hashlight::viewer {

/// Draws marks into the viewport, hidden by the frame that fills it. It needs the window's context.
class MarkShader {
 public:
  MarkShader();
  MarkShader(const MarkShader&) = delete;
  MarkShader& operator=(const MarkShader&) = delete;
  ~MarkShader() { glDeleteBuffers(1, &buffer_); }

  /// Later marks cover earlier ones. The viewport has `size` in the marks' units.
  void draw(std::span<const Mark> marks, Vec2 size, const TexturedFrame& frame) const;

 private:
  Program program_{"mark_quad", "mark"};
  GLuint buffer_ = 0;
};

}  // namespace hashlight::viewer
