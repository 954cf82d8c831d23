// Lengths as the user reads and types them. A frame that has been scaled counts in metres, as glTF
// does.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "hashlight/workspace.h"

namespace hashlight::viewer {

struct LengthUnit {
  const char* symbol;
  double metres;
};

/// The first is the metre.
std::span<const LengthUnit> length_units();

inline bool is_scaled(const WorldFrame& frame) { return frame.from_dataset.scale != 1; }

/// Such as "12.50 cm", with `unit` as an index of `length_units`; or without one "0.1250 units".
std::string length_text(double length, std::optional<int> unit);

struct TypedLength {
  double metres = 0;
  int unit = 0;
};

/// Reads a positive length, such as "1.5 m" or "12in". A bare number is in `unit`.
std::optional<TypedLength> parse_length(std::string_view text, int unit);

}  // namespace hashlight::viewer
