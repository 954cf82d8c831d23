#include "image/codec/codec.h"
#include "mesh/formats/formats.h"

namespace hashlight {

FileBytes encode_texture_png(const Texture& texture) {
  const auto* texels = reinterpret_cast<const std::uint8_t*>(texture.texels.data());
  return png_bytes(texture.size, texture.size, 3, {texels, sizeof(Srgb8) * texture.texels.size()});
}

}  // namespace hashlight
