// What Hashlight adds to a splat file, as one line of JSON that other programs pass over.
#pragma once

#include <string>

#include "splats/description.h"

namespace hashlight::splats {

struct Notes {
  Mat3d turn;  ///< From the dataset's frame to the file's.
  Description description;
};

std::string encode_notes(const Notes& notes);
/// Throws `Error`, with the key, for text that `encode_notes` cannot have written.
Notes decode_notes(const std::string& text);

}  // namespace hashlight::splats
