// Reading other tools' binary and text files. No count in them is trusted, and each `Error` names
// the file and the place.
#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace hashlight {

/// The number that `text` spells, blanks aside, whatever the locale. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view text);

/// How a binary file stores a number.
struct NumberType {
  char kind = 'f';  ///< 'f' for floating point, 'i' for signed or 'u' for unsigned.
  int size = 4;     ///< In bytes.
  bool big_endian = false;

  /// Nothing if there is no such type.
  static std::optional<NumberType> of(char kind, int size, bool big_endian);
};

/// Reads little-endian values in order, without holding the file in memory.
class BinaryReader {
 public:
  explicit BinaryReader(const std::filesystem::path& file);

  template <typename Value>
  Value read() {
    static_assert(std::endian::native == std::endian::little);
    Value value{};
    read_bytes(&value, sizeof value);
    return value;
  }
  void read_bytes(void* out, std::uint64_t size);
  double number(NumberType type);

  /// The text up to `end`, which is passed over.
  std::string text_until(char end);
  void skip(std::uint64_t size);

  /// `count`, if the rest of the file can hold that many items of `item_size` bytes.
  std::uint64_t checked_count(std::uint64_t count, std::uint64_t item_size) const;

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  std::filesystem::path file_;
  std::ifstream stream_;
  std::uint64_t size_ = 0, position_ = 0;
};

/// Reads lines of words, passing over blank ones and comments that start with `#`.
class LineReader {
 public:
  explicit LineReader(const std::filesystem::path& file);

  /// Returns false at the end of the file.
  bool next_line();

  /// What is left of the line, without blanks around it.
  std::string_view rest() const { return rest_; }
  /// Empty at the end of the line.
  std::string_view word();
  double number();
  /// A whole number that is not negative.
  std::uint64_t index();

  /// The bytes of the lines so far.
  std::uint64_t position() const { return position_; }

  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  /// A line ends in a line feed, a carriage return or both.
  bool take_line();

  std::filesystem::path file_;
  std::ifstream stream_;
  std::string buffer_;              ///< The text up to a line feed.
  std::string_view rest_, unread_;  ///< Of the line, and of the buffer after it.
  std::uint64_t line_number_ = 0, position_ = 0;
};

}  // namespace hashlight
