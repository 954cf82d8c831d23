#include "core/json.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "core/fail.h"
#include "core/file.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxDepth = 64;
constexpr std::uintmax_t kMaxJsonMib = 256;

void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> kLeads{0x00, 0xc0, 0xe0, 0xf0};
  const int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text += static_cast<char>(kLeads[followers] | code >> 6 * followers);
  for (int i = followers - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3f));
}

std::string utf16_to_utf8(std::span<const std::uint8_t> bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    return big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at];
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size()) {  // The first of a surrogate pair.
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit(at) & 0x3ff);
    }
    append_utf8(text, code);
  }
  return text;
}

/// JSON starts with a byte order mark or an ASCII character, and either gives UTF-16 away. The mark
/// is kept: the parser skips it.
std::string to_utf8(std::span<const std::uint8_t> bytes) {
  if (bytes.size() >= 2) {
    if (bytes[0] == 0xfe || bytes[0] == 0) return utf16_to_utf8(bytes, true);
    if (bytes[0] == 0xff || bytes[1] == 0) return utf16_to_utf8(bytes, false);
  }
  return {bytes.begin(), bytes.end()};
}

std::ptrdiff_t line_at(std::string_view text, std::size_t offset) {
  return 1 + std::ranges::count(text.substr(0, offset), '\n');
}

/// The length of the string or comment that starts `text`, or 1 if neither does.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return text.find_first_of("\r\n");
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size()) + 2;
  if (!text.starts_with('"')) return 1;
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end + 1;
}

/// The length of the non-finite number that starts `text`, as Python or printf spells it, or 0.
std::size_t non_finite_length(std::string_view text) {
  const std::size_t sign = text.starts_with('-') ? 1 : 0;
  for (const std::string_view word : {"NaN", "nan", "Infinity", "inf"}) {
    if (text.substr(sign).starts_with(word)) return sign + word.size();
  }
  return 0;
}

/// Whether the next token, after blanks and comments, ends a list or an object.
bool closes_next(std::string_view text) {
  while (text.starts_with('/') || text.substr(0, 1).find_first_of(" \t\r\n") == 0) {
    text.remove_prefix(std::min(token_length(text), text.size()));
  }
  return text.starts_with(']') || text.starts_with('}');
}

/// Drops trailing commas, deals with non-finite numbers and checks the depth. Lines stay where they
/// are.
std::string standardize(std::string_view text, const fs::path& file, NonFinite non_finite) {
  std::string result;
  result.reserve(text.size());
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    if (const std::size_t length = non_finite_length(rest)) {
      if (non_finite == NonFinite::kRefused) {
        fail("{}:{}: {} is not a finite number; correct that line", file.string(),
             line_at(text, at), rest.substr(0, length));
      }
      result += "null";
      at += length;
      continue;
    }
    if (rest[0] == '[' || rest[0] == '{') ++depth;
    if (rest[0] == ']' || rest[0] == '}') --depth;
    if (depth > kMaxDepth) {
      fail("{}:{}: nested more than {} levels deep; check that this is the right file",
           file.string(), line_at(text, at), kMaxDepth);
    }
    const std::string_view token = rest.substr(0, token_length(rest));
    if (token != "," || !closes_next(rest.substr(1))) result += token;
    at += token.size();
  }
  return result;
}

/// The parser's message without its error code, its position and its echo of the input, which may
/// be binary or long.
std::string_view cause(const nlohmann::json::exception& error) {
  std::string_view message = error.what();
  message = message.substr(0, message.find("; last read"));
  for (const std::string_view prefix_end : {"] ", " - "}) {
    const std::size_t at = message.find(prefix_end);
    if (at != std::string_view::npos) message.remove_prefix(at + prefix_end.size());
  }
  return message.substr(0, 100);
}

}  // namespace

nlohmann::json read_json(const fs::path& file, NonFinite non_finite) {
  std::error_code unreadable;
  if (const auto size = fs::file_size(file, unreadable); !unreadable && size > kMaxJsonMib << 20) {
    fail("{}: has over {} MiB, too much for JSON; check that this is the right file", file.string(),
         kMaxJsonMib);
  }
  const std::string text = standardize(to_utf8(read_file(file)), file, non_finite);
  try {
    return nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/true,
                                 /*ignore_comments=*/true);
  } catch (const nlohmann::json::parse_error& error) {
    fail("{}:{}: not valid JSON ({}); correct that line", file.string(),
         line_at(text, error.byte - 1), cause(error));
  } catch (const nlohmann::json::exception& error) {
    fail("{}: not valid JSON ({}); correct that value", file.string(), cause(error));
  }
}

}  // namespace hashlight
