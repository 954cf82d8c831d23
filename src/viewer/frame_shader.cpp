#include "viewer/frame_shader.h"

#include <array>
#include <map>
#include <string_view>

#include "core/fail.h"

namespace hashlight {
namespace {

/// `name` is the stem of a file in shaders/.
void attach_shader(GLuint program, GLenum stage, std::string_view name) {
  static const std::map<std::string_view, std::string_view> sources{
#include "shaders.inc"
  };
  const std::string_view source = sources.at(name);
  const GLuint shader = glCreateShader(stage);
  const char* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  glAttachShader(program, shader);
  glDeleteShader(shader);  // It lives on for as long as the program.
}

}  // namespace

FrameShader::FrameShader() : program_(glCreateProgram()) {
  attach_shader(program_, GL_VERTEX_SHADER, "whole_viewport");
  attach_shader(program_, GL_FRAGMENT_SHADER, "frame");
  glLinkProgram(program_);
  GLint linked = GL_FALSE;
  glGetProgramiv(program_, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 256> log{};
    glGetProgramInfoLog(program_, log.size(), nullptr, log.data());
    fail("frame.frag: the graphics driver rejects it ({}); update the driver or run with --no-gui",
         log.data());
  }
  glGenVertexArrays(1, &no_vertices_);
}

FrameShader::~FrameShader() {
  glDeleteVertexArrays(1, &no_vertices_);
  glDeleteProgram(program_);
}

void FrameShader::draw(Vec3 background) const {
  glUseProgram(program_);
  glUniform3f(glGetUniformLocation(program_, "background"), background.x, background.y,
              background.z);
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace hashlight
