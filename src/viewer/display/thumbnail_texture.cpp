#include "viewer/display/thumbnail_texture.h"

#include <algorithm>
#include <array>
#include <bit>

#include "image/photo.h"
#include "viewer/display/opengl.h"

namespace hashlight::viewer {

ThumbnailTexture::ThumbnailTexture(const Picture& picture)
    : aspect_(static_cast<float>(picture.width) / static_cast<float>(picture.height)) {
  glGenTextures(1, &name_);
  glBindTexture(GL_TEXTURE_2D, name_);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, picture.width, picture.height, 0, GL_RGBA, GL_FLOAT,
               picture.pixels.data());
  filter_smoothly(GL_LINEAR);
  glBindTexture(GL_TEXTURE_2D, 0);
}

ThumbnailTexture::~ThumbnailTexture() { glDeleteTextures(1, &name_); }

void ThumbnailTexture::draw(const Area& area, float brightness) const {
  const float wider = aspect_ * area.size.y / area.size.x;
  const ImVec2 half{std::min(1 / wider, 1.0F) / 2, std::min(wider, 1.0F) / 2};
  ImGui::GetWindowDrawList()->AddImageRounded(
      std::bit_cast<ImTextureID>(std::uintptr_t{name_}), area.corner, area.end(),
      {0.5F - half.x, 0.5F - half.y}, {0.5F + half.x, 0.5F + half.y},
      ImGui::GetColorU32({brightness, brightness, brightness, 1}), ImGui::GetStyle().FrameRounding);
}

Photo read_viewport() {
  std::array<GLint, 4> box{};
  glGetIntegerv(GL_VIEWPORT, box.data());
  Photo photo = blank_photo(box[2], box[3]);
  glReadPixels(box[0], box[1], box[2], box[3], GL_RGBA, GL_UNSIGNED_BYTE, photo.bytes.data());
  for (std::size_t alpha = 3; alpha < photo.bytes.size(); alpha += 4) photo.bytes[alpha] = 255;
  constexpr int kUpsideDown = 4;
  return oriented(photo, kUpsideDown);
}

}  // namespace hashlight::viewer
