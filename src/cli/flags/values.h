// The values of flags that are more than a number or a name. Each returns nothing for bad text.
#pragma once

#include <optional>
#include <string>

#include "hashlight/render.h"

namespace hashlight {

/// "black", "white", or "R,G,B" from 0 to 1.
std::optional<Vec3> parse_color(const std::string& text);

/// "R,G,B", none of them negative.
std::optional<Vec3> parse_radiance(const std::string& text);

/// "X0,Y0,Z0,X1,Y1,Z1": the lowest corner and the highest.
std::optional<CropBox> parse_box(const std::string& text);

}  // namespace hashlight
