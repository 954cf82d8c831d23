#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hashlight {

/// Text in UTF-8, UTF-16 or UTF-32 as UTF-8, without a byte order mark. A carriage return that ends
/// a line alone becomes a line feed.
std::vector<std::uint8_t> to_plain_utf8(std::vector<std::uint8_t> bytes);

/// The start of a file's text, fit to be quoted in a message of one line.
std::string printable(std::string_view text);

}  // namespace hashlight
