#include "viewer/display/mark_shader.h"

#include <cstddef>

#include "camera/lens.h"

namespace hashlight::viewer {

MarkShader::MarkShader() {
  program_.use();
  glGenBuffers(1, &buffer_);
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  const auto attribute = [](GLuint index, GLint count, GLenum type, std::size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
    const auto* const start = reinterpret_cast<const void*>(offset);
    glVertexAttribPointer(index, count, type, GL_TRUE, sizeof(Mark), start);
    glVertexAttribDivisor(index, 1);
    glEnableVertexAttribArray(index);
  };
  attribute(0, 3, GL_FLOAT, offsetof(Mark, from));
  attribute(1, 3, GL_FLOAT, offsetof(Mark, to));
  attribute(2, 2, GL_FLOAT, offsetof(Mark, radius));
  attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(Mark, color));
}

void MarkShader::draw(std::span<const Mark> marks, Vec2 size, const TexturedFrame& frame) const {
  if (marks.empty()) return;
  const Lens& lens = frame.camera.intrinsics.lens;
  program_.use();
  program_.set("picture_size", size);
  program_.set_texture("surface", 0, frame.depths);
  program_.set("surface_size", picture_size(frame.camera));
  program_.set("depth_unit", frame.depth_unit);
  program_.set("foreshortens", lens.model != LensModel::kOrthographic && !sees_sideways(lens));
  glBindBuffer(GL_ARRAY_BUFFER, buffer_);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(marks.size_bytes()), marks.data(),
               GL_STREAM_DRAW);
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(marks.size()));
  glDisable(GL_BLEND);
}

}  // namespace hashlight::viewer
