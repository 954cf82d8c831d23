// NumPy's .npy files.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "image/codec/codec.h"

namespace hashlight {

struct NumberTable {
  int rows = 0, columns = 0;
  std::vector<double> values;  ///< Row by row.
};

inline bool is_npy(Bytes head) { return has_text_at(head, 0, "\x93NUMPY"); }

/// Reads an array of numbers with two axes, less any further ones of length 1. `check_shape`
/// may refuse it by throwing, before any value is read.
NumberTable read_npy(const std::filesystem::path& file,
                     const std::function<void(int rows, int columns)>& check_shape);

/// The top three rows of a 3×4 or 4×4 array of floats, from the bytes of its file.
std::vector<double> parse_npy_projection(std::string_view file);

}  // namespace hashlight
