#include "core/readers.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>

#include "core/fail.h"
#include "core/file.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kBlanks = " \t\r";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::ifstream open_stream(const fs::path& file) {
  read_file(file, 0);  // Unlike a stream, this says why a file cannot be read.
  return std::ifstream(file, std::ios::binary);
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<NumberType> NumberType::of(char kind, int size, bool big_endian) {
  const bool integer = (kind == 'i' || kind == 'u') && size >= 1 && size <= 8;
  if (!integer && !(kind == 'f' && (size == 4 || size == 8))) return std::nullopt;
  return NumberType{kind, size, big_endian};
}

BinaryReader::BinaryReader(const fs::path& file)
    : file_(file), stream_(open_stream(file)), size_(fs::file_size(file)) {}

void BinaryReader::read_bytes(void* out, std::uint64_t size) {
  if (!stream_.read(static_cast<char*>(out), static_cast<std::streamsize>(size))) {
    refuse("the file ends too soon");
  }
  position_ += size;
}

double BinaryReader::number(NumberType type) {
  std::array<char, 8> bytes{};
  read_bytes(bytes.data(), type.size);
  if (type.big_endian) std::ranges::reverse(std::span(bytes).first(type.size));
  const auto bits = std::bit_cast<std::uint64_t>(bytes);
  if (type.kind == 'u') return static_cast<double>(bits);
  if (type.kind == 'i') {
    const int unused = 64 - 8 * type.size;  // Shifting them out and back spreads the sign.
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
  }
  return type.size == 8 ? std::bit_cast<double>(bits)
                        : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

std::string BinaryReader::text_until(char end) {
  constexpr std::size_t kLongest = 4096;
  std::string text;
  for (char c = read<char>(); c != end; c = read<char>()) {
    if (text.size() == kLongest) refuse("a text has no end");
    text += c;
  }
  return text;
}

void BinaryReader::skip(std::uint64_t size) {
  position_ += checked_count(size, 1);
  // Seeking empties the stream's buffer, which pays only for long leaps.
  if (size < 8192) {
    stream_.ignore(static_cast<std::streamsize>(size));
  } else {
    stream_.seekg(static_cast<std::streamoff>(position_));
  }
}

std::uint64_t BinaryReader::checked_count(std::uint64_t count, std::uint64_t item_size) const {
  if (count > (size_ - position_) / item_size) {
    refuse(fmt::format("the file ends too soon for the {} items that it announces", count));
  }
  return count;
}

void BinaryReader::refuse(std::string_view cause) const {
  fail("{}: at byte {}, {}; copy or export it again", file_.string(), position_, cause);
}

LineReader::LineReader(const fs::path& file) : file_(file), stream_(open_stream(file)) {}

bool LineReader::take_line() {
  if (unread_.empty()) {
    if (!std::getline(stream_, buffer_)) return false;
    position_ += buffer_.size() + 1;
    unread_ = buffer_;
  }
  rest_ = unread_.substr(0, unread_.find('\r'));
  unread_.remove_prefix(std::min(rest_.size() + 1, unread_.size()));
  return true;
}

bool LineReader::next_line() {
  while (take_line()) {
    if (++line_number_ == 1) {
      if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
      if (rest_.find('\0') != std::string_view::npos) {
        fail("{}: it is UTF-16 or not text at all; save it as UTF-8", file_.string());
      }
    }
    rest_ = trimmed(rest_);
    if (!rest_.empty() && !rest_.starts_with('#')) return true;
  }
  return false;
}

std::string_view LineReader::word() {
  const std::string_view first = rest_.substr(0, rest_.find_first_of(kBlanks));
  rest_ = trimmed(rest_.substr(first.size()));
  return first;
}

double LineReader::number() {
  const std::string_view text = word();
  if (text.empty()) refuse("the line ends too soon");
  const std::optional<double> value = parse_number(text);
  if (!value) refuse(fmt::format("\"{}\" is not a number", text.substr(0, 40)));
  return *value;
}

std::uint64_t LineReader::index() {
  const double value = number();
  if (!(value >= 0 && value < 1e19 && value == std::floor(value))) {
    refuse(fmt::format("{} is not a count or an id", value));
  }
  return static_cast<std::uint64_t>(value);
}

void LineReader::refuse(std::string_view cause) const {
  fail("{}:{}: {}; correct that line", file_.string(), line_number_, cause);
}

}  // namespace hashlight
