#pragma once

#include <string_view>

#include "hashlight/vec.h"
#include "viewer/display/opengl.h"

namespace hashlight::viewer {

/// A pair of shaders, and a vertex array to draw them with. It needs the window's context.
class Program {
 public:
  /// Each is the stem of a file in shaders/.
  Program(std::string_view vertex_shader, std::string_view fragment_shader);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program();

  /// Binds it and its vertex array. Uniforms can then be set.
  void use() const;
  void set(const char* name, bool value) const { glUniform1i(place_of(name), value ? 1 : 0); }
  void set(const char* name, float value) const { glUniform1f(place_of(name), value); }
  void set(const char* name, Vec2 value) const { glUniform2f(place_of(name), value.x, value.y); }
  void set(const char* name, Vec3 value) const { glUniform3fv(place_of(name), 1, &value.x); }
  void set(const char* name, const Mat3& value) const {
    glUniformMatrix3fv(place_of(name), 1, GL_FALSE, &value.x.x);
  }
  void set_texture(const char* name, int unit, GLuint texture) const;
  /// Sets `frame`, `frame_end` and `last_texel`.
  void set_frame(const TexturedFrame& frame) const;

 private:
  GLint place_of(const char* name) const { return glGetUniformLocation(program_, name); }

  GLuint program_;
  GLuint vertex_array_ = 0;
};

}  // namespace hashlight::viewer
