#include "viewer/display/scene_shader.h"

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

GLuint link_program(std::string_view fragment_shader) {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, "whole_viewport");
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

SceneShader::SceneShader() : plain_(link_program("frame")), comparing_(link_program("comparison")) {
  glGenVertexArrays(1, &no_vertices_);
  glGenTextures(1, &photo_texture_);
}

SceneShader::~SceneShader() {
  glDeleteTextures(1, &photo_texture_);
  glDeleteVertexArrays(1, &no_vertices_);
  glDeleteProgram(comparing_);
  glDeleteProgram(plain_);
}

void SceneShader::draw(const TexturePart& part, Vec3 background, const Comparison& comparison) {
  const GLuint program = comparison.photo ? comparing_ : plain_;
  const auto uniform = [&](const char* name) { return glGetUniformLocation(program, name); };
  glUseProgram(program);
  const auto set_place = [&](const char* name, float inset) {
    glUniform2f(uniform(name),
                (static_cast<float>(part.width) - inset) / static_cast<float>(part.whole_width),
                (static_cast<float>(part.height) - inset) / static_cast<float>(part.whole_height));
  };
  set_place("frame_end", 0);
  set_place("last_texel", 0.5F);
  glUniform3f(uniform("background"), background.x, background.y, background.z);
  if (comparison.photo) {
    glUniform1i(uniform("photo"), 1);
    glUniform1f(uniform("photo_range"), comparison.photo->format.range);
    glUniform1f(uniform("wipe"), comparison.wipe);
    glUniform1i(uniform("show_error"), comparison.show_error ? 1 : 0);
    glActiveTexture(GL_TEXTURE1);
    bind(comparison.photo);
    glActiveTexture(GL_TEXTURE0);
  }
  glBindVertexArray(no_vertices_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void SceneShader::bind(const std::shared_ptr<const Photo>& photo) {
  glBindTexture(GL_TEXTURE_2D, photo_texture_);
  if (uploaded_.lock() == photo) return;
  uploaded_ = photo;
  const bool wide = photo->format.wide;
  glTexImage2D(GL_TEXTURE_2D, 0, wide ? GL_RGBA16 : GL_RGBA8, photo->width, photo->height, 0,
               GL_RGBA, wide ? GL_UNSIGNED_SHORT : GL_UNSIGNED_BYTE, photo->bytes.data());
  glGenerateMipmap(GL_TEXTURE_2D);
  filter_smoothly(GL_LINEAR_MIPMAP_LINEAR);
}

}  // namespace hashlight::viewer
