// Image decoders, one file a format. They see bytes, not files, so their `Error`s hold only the
// cause and the remedy, and the caller adds the name.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "hashlight/image.h"

namespace hashlight {

using Bytes = std::span<const std::uint8_t>;

/// Decodes any supported format, told apart by content. Pixels come in the order they are stored.
Photo decode_photo(Bytes file);

Photo decode_png(Bytes file);
Photo decode_jpeg(Bytes file);
Photo decode_exr(Bytes file);

/// The EXIF orientation of a JPEG file, from 1 to 8. It is 1, upright, for any other file.
int exif_orientation(Bytes file);

/// Throws unless a photo of this size is plausible, so that a damaged header allocates nothing.
void check_photo_size(std::int64_t width, std::int64_t height);

[[noreturn]] void fail_to_decode(std::string_view format, std::string_view cause);

inline bool has_text_at(Bytes file, std::size_t offset, std::string_view text) {
  const std::string_view all(reinterpret_cast<const char*>(file.data()), file.size());
  return offset <= all.size() && all.substr(offset).starts_with(text);
}

}  // namespace hashlight
