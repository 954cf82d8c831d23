#include "core/names.h"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace hashlight {
namespace {

constexpr std::string_view kDigits = "0123456789";

/// Removes and returns the first `length` characters, or all there are.
std::string_view take(std::string_view& text, std::size_t length) {
  const std::string_view head = text.substr(0, length);
  text.remove_prefix(head.size());
  return head;
}

/// Removes a run of digits and returns what orders it by value, however long it is.
std::pair<std::size_t, std::string_view> take_number(std::string_view& text) {
  std::string_view digits = take(text, text.find_first_not_of(kDigits));
  if (digits.empty()) return {};
  take(digits, std::min(digits.find_first_not_of('0'), digits.size() - 1));
  return {digits.size(), digits};
}

}  // namespace

bool names_a_raw_photo(const std::string& name) {
  return std::ranges::count(kRawExtensions, extension_of(name)) > 0;
}

bool names_a_photo(const std::string& name) {
  return std::ranges::count(kPhotoExtensions, extension_of(name)) > 0 || names_a_raw_photo(name);
}

std::string lower_case(std::string text) {
  for (char& c : text) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return text;
}

std::string tidy_path(std::string path) {
  std::ranges::replace(path, '\\', '/');
  std::ranges::replace_if(
      path, [](unsigned char c) { return c < ' '; }, '?');
  return std::filesystem::path(path).lexically_normal().generic_string();
}

bool natural_less(std::string_view a, std::string_view b) {
  while (!a.empty() || !b.empty()) {
    const auto words = take(a, a.find_first_of(kDigits)) <=> take(b, b.find_first_of(kDigits));
    if (std::is_neq(words)) return std::is_lt(words);
    const auto numbers = take_number(a) <=> take_number(b);
    if (std::is_neq(numbers)) return std::is_lt(numbers);
  }
  return false;
}

std::string extension_of(const std::filesystem::path& file) {
  return lower_case(file.extension().string());
}

}  // namespace hashlight
