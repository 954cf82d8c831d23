#include "viewer/display/scene_shader.h"

namespace hashlight::viewer {

void SceneShader::draw(const TexturedFrame& frame, Vec3 background, const Comparison& comparison) {
  const Program& program = comparison.photo ? comparing_ : plain_;
  program.use();
  if (comparison.photo) {
    upload(comparison.photo);
    program.set_texture("photo", 1, photo_texture_);
    program.set("photo_range", comparison.photo->format.range);
    program.set("wipe", comparison.wipe);
    program.set("show_error", comparison.show_error);
  }
  program.set_frame(frame);
  program.set("background", background);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void SceneShader::upload(const std::shared_ptr<const Photo>& photo) {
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
