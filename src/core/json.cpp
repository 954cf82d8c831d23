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
using Buffer = std::vector<std::uint8_t>;

constexpr int kMaxDepth = 64;
constexpr std::uintmax_t kMaxJsonMib = 256;

void append_utf8(Buffer& text, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> kLeads{0x00, 0xc0, 0xe0, 0xf0};
  const int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  text.push_back(kLeads[followers] | code >> 6 * followers);
  for (int i = followers - 1; i >= 0; --i) text.push_back(0x80 | (code >> 6 * i & 0x3f));
}

Buffer utf16_to_utf8(std::span<const std::uint8_t> bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> std::uint32_t {
    return big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at];
  };
  Buffer text;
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
Buffer read_as_utf8(const fs::path& file, std::size_t limit = SIZE_MAX) {
  std::error_code unreadable;
  if (const auto size = fs::file_size(file, unreadable); !unreadable && size > kMaxJsonMib << 20) {
    fail("{}: has over {} MiB, too much for JSON; check that this is the right file", file.string(),
         kMaxJsonMib);
  }
  Buffer bytes = read_file(file, limit);
  if (bytes.size() >= 2) {
    if (bytes[0] == 0xfe || bytes[0] == 0) return utf16_to_utf8(bytes, true);
    if (bytes[0] == 0xff || bytes[1] == 0) return utf16_to_utf8(bytes, false);
  }
  return bytes;
}

std::string_view as_text(const Buffer& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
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

/// Removes and returns the token that starts `text`.
std::string_view take_token(std::string_view& text) {
  const std::string_view token = text.substr(0, token_length(text));
  text.remove_prefix(token.size());
  return token;
}

/// Removes the list or object that starts `text`, and returns the number of its items.
std::size_t skip_items(std::string_view& text) {
  std::size_t items = 0;
  std::size_t depth = 0;
  do {
    const char sign = text[0];
    if (sign == '[' || sign == '{') ++depth;
    if (sign == ']' || sign == '}') --depth;
    text.remove_prefix(sign == '"' || sign == '/' ? std::min(token_length(text), text.size()) : 1);
    const bool opens_item = sign == ',' || sign == '[' || sign == '{';
    if (depth == 1 && opens_item && !closes_next(text)) ++items;
  } while (depth > 0 && !text.empty());
  return items;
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
  const std::string text = standardize(as_text(read_as_utf8(file)), file, non_finite);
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

JsonOutline outline_json(const fs::path& file, std::initializer_list<const char*> keys,
                         std::size_t bytes) {
  const Buffer content = read_as_utf8(file, bytes);
  std::string_view text = as_text(content);
  while (!text.empty() && text[0] != '[' && take_token(text) != "{") continue;

  JsonOutline outline;
  std::string_view last_string;
  std::size_t* length = nullptr;  // Of the value that comes next, if its key is wanted.
  while (!text.empty()) {
    if (text[0] == '[' || text[0] == '{') {
      const bool is_list = text[0] == '[';
      const std::size_t items = skip_items(text);
      if (is_list && length != nullptr) *length = items;
    } else if (const std::string_view token = take_token(text); token.starts_with('"')) {
      last_string = token.substr(1, token.size() - 2);
    } else if (token == ":") {
      const auto* key = std::ranges::find(keys, last_string);
      length = key == keys.end() ? nullptr : &outline[*key];
    }
  }
  return outline;
}

}  // namespace hashlight
