// Decoders that keep linear light. As in codec.h, their errors lack the file's name.
#pragma once

#include "hashlight/linear_image.h"
#include "image/codec/codec.h"

namespace hashlight {

inline bool is_hdr(Bytes file) { return has_text_at(file, 0, "#?"); }

LinearImage decode_hdr(Bytes file);
/// The values are in sRGB's primaries, and may be negative or no numbers.
LinearImage decode_linear_exr(Bytes file);

/// Throws unless the memory that is left holds this many texels, and a renderer's copy of them.
void check_room_for_texels(std::int64_t width, std::int64_t height);

}  // namespace hashlight
