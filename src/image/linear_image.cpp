#include "hashlight/linear_image.h"

#include "core/fail.h"
#include "core/host_memory.h"
#include "core/json_node.h"
#include "image/codec/linear.h"
#include "image/photo.h"

namespace hashlight {

void check_room_for_texels(std::int64_t width, std::int64_t height) {
  check_photo_size(width, height);
  const std::uint64_t bytes = 3 * sizeof(Texel) * width * height;
  if (bytes > available_memory().value_or(bytes)) {
    fail("{}x{} texels do not fit in the memory that is left; use a smaller image", width, height);
  }
}

LinearImage load_environment(const std::filesystem::path& file) {
  const std::vector<std::uint8_t> bytes = read_photo_file(file);
  LinearImage map = with_source(file.string(), [&] {
    if (is_hdr(bytes)) return decode_hdr(bytes);
    if (!is_exr(bytes)) fail("is neither a Radiance nor an OpenEXR file; give an .hdr or .exr map");
    return decode_linear_exr(bytes);
  });
  // A sun that overflowed half floats is stored as infinite.
  const auto usable = [](float v) {
    return v > 0 ? (std::isinf(v) ? 65504 : lesser(v, 1e12F)) : 0;
  };
  for (Texel& texel : map.texels) texel = {each(texel.rgb, usable), 1};
  return map;
}

}  // namespace hashlight
