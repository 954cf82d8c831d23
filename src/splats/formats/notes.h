// What Hashlight adds to a splat file, as one line of JSON that other programs pass over.
#pragma once

#include <string>

#include "splats/description.h"

namespace hashlight::splats {

struct Notes {
  Mat3d turn;  ///< Into the file's axes.
  Description description;
  bool in_world = false;  ///< The splats were moved into the workspace's frame before that turn.

  Similarity to_file() const {
    return Similarity{turn} * (in_world ? description.workspace.frame.from_dataset : Similarity{});
  }
};

std::string encode_notes(const Notes& notes);
/// Throws `Error`, with the key, for text that `encode_notes` cannot have written.
Notes decode_notes(const std::string& text);

}  // namespace hashlight::splats
