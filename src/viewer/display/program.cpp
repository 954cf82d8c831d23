#include "viewer/display/program.h"

#include <array>
#include <map>
#include <string_view>

#include "core/fail.h"

namespace hashlight::viewer {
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

GLuint link_program(std::string_view vertex_shader, std::string_view fragment_shader) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
  attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
  glLinkProgram(program);
  GLint linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  if (linked == GL_FALSE) {
    std::array<char, 256> log{};
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    fail("{}.frag: the graphics driver rejects it ({}); update the driver or run with --no-gui",
         fragment_shader, log.data());
  }
  return program;
}

}  // namespace

Program::Program(std::string_view vertex_shader, std::string_view fragment_shader)
    : program_(link_program(vertex_shader, fragment_shader)) {
  glGenVertexArrays(1, &vertex_array_);
}

Program::~Program() {
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void Program::use() const {
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
}

/// Binding anew is also what makes another context's writes visible to this one.
void Program::set_texture(const char* name, int unit, GLuint texture) const {
  glUniform1i(place_of(name), unit);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glActiveTexture(GL_TEXTURE0);
}

void Program::set_frame(const TexturedFrame& frame) const {
  const Vec2 size = picture_size(frame.camera);
  const auto inset_by = [&](float texels) {
    return Vec2{(size.x - texels) / static_cast<float>(frame.whole_width),
                (size.y - texels) / static_cast<float>(frame.whole_height)};
  };
  set_texture("frame", 0, frame.colors);
  set("frame_end", inset_by(0));
  set("last_texel", inset_by(0.5F));
}

}  // namespace hashlight::viewer
