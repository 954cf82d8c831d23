#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hashlight {

std::string to_base64(std::span<const std::uint8_t> bytes);
/// Passes over what is no digit, such as padding and line breaks.
std::vector<std::uint8_t> from_base64(std::string_view text);

}  // namespace hashlight
