// RapidJSON reads the text, and its events build either an nlohmann/json document or an outline.
#include "core/json.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <string_view>
#include <vector>

#include "core/fail.h"
#include "core/file.h"
#include "core/text.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kMaxJsonMib = 256;

void check_json_size(const fs::path& file) {
  std::error_code unreadable;
  if (const auto size = fs::file_size(file, unreadable); !unreadable && size > kMaxJsonMib << 20) {
    fail("{}: has over {} MiB, too much for JSON; check that this is the right file", file.string(),
         kMaxJsonMib);
  }
}

/// A file's text, as a stream for RapidJSON.
class JsonText {
 public:
  using Ch = char;

  JsonText(const fs::path& file, std::vector<std::uint8_t> bytes)
      : file_(file), bytes_(to_plain_utf8(std::move(bytes))) {}

  // NOLINTBEGIN(readability-identifier-naming): RapidJSON calls these by name.
  char Peek() const { return at_ < bytes_.size() ? static_cast<char>(bytes_[at_]) : '\0'; }
  char Take() { return at_ < bytes_.size() ? static_cast<char>(bytes_[at_++]) : '\0'; }
  std::size_t Tell() const { return at_; }
  // Only parsing in place would use these.
  static char* PutBegin() { return nullptr; }
  static void Put(char /*c*/) {}
  static std::size_t PutEnd(char* /*begin*/) { return 0; }

  /// The reader calls this before each token. That is the place to respell printf's `nan` and
  /// `inf`, which it knows only with capitals, without touching strings.
  friend void SkipWhitespace(JsonText& json) {
    rapidjson::SkipWhitespace<JsonText>(json);
    const std::size_t start = json.at_ + (json.Peek() == '-' ? 1 : 0);
    const std::string_view word = json.text().substr(start, 3);
    if (word == "nan" || word == "inf") {
      std::copy_n(word == "nan" ? "NaN" : "Inf", 3, &json.bytes_[start]);
    }
  }
  // NOLINTEND(readability-identifier-naming)

  /// Sends the text's events to `handler`, until that returns false.
  template <typename Handler>
  void parse(Handler& handler) {
    // Numbers come as text, since RapidJSON 1.1 does not round them all correctly.
    constexpr unsigned kFlags =
        rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag |
        rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag |
        rapidjson::kParseValidateEncodingFlag;
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(*this, handler);
    if (!result.IsError() || result.Code() == rapidjson::kParseErrorTermination) return;
    at_ = result.Offset();
    refuse(fmt::format("not valid JSON ({})", cause(result.Code())));
  }

  void check_depth(std::size_t depth) const {
    if (depth > kMaxDepth) {
      refuse(fmt::format("nested more than {} levels deep", kMaxDepth),
             "check that this is the right file");
    }
  }

  [[noreturn]] void refuse(std::string_view cause,
                           std::string_view remedy = "correct that line") const {
    fail("{}:{}: {}; {}", file_.string(), 1 + std::ranges::count(text().substr(0, at_), '\n'),
         cause, remedy);
  }

 private:
  std::string_view text() const {
    return {reinterpret_cast<const char*>(bytes_.data()), bytes_.size()};
  }

  std::string cause(rapidjson::ParseErrorCode code) const {
    if (code == rapidjson::kParseErrorNumberTooBig) {
      const std::string_view rest = text().substr(at_, 40);
      return fmt::format("{} is too large",
                         rest.substr(0, rest.find_first_not_of("0123456789+-.eE")));
    }
    if (code == rapidjson::kParseErrorStringInvalidEncoding) return "a string is not in UTF-8";
    if (at_ > 0 && at_ >= bytes_.size()) return "the file ends too soon";
    const std::string_view sentence = rapidjson::GetParseError_En(code);
    return std::string(sentence.substr(0, sentence.rfind('.')));
  }

  const fs::path& file_;
  std::vector<std::uint8_t> bytes_;
  std::size_t at_ = 0;
};

template <typename Number>
bool parse_whole(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

// NOLINTBEGIN(readability-identifier-naming): RapidJSON calls the handlers' functions by name.

class DocumentBuilder : public rapidjson::BaseReaderHandler<> {
 public:
  DocumentBuilder(const JsonText& text, NonFinite non_finite, Json& root)
      : text_(text), non_finite_(non_finite), root_(root) {}

  bool Null() { return add(nullptr); }
  bool Bool(bool value) { return add(value); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    return add(number({text, size}));
  }
  bool String(const char* text, unsigned size, bool /*copy*/) { return add(checked({text, size})); }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    key_ = checked({text, size});
    return true;
  }
  bool StartObject() { return open(Json::object()); }
  bool StartArray() { return open(Json::array()); }
  bool EndObject(unsigned /*size*/) { return close(); }
  bool EndArray(unsigned /*size*/) { return close(); }

 private:
  Json& next_place() {
    if (open_.empty()) return root_;
    return open_.back()->is_array() ? open_.back()->emplace_back() : (*open_.back())[key_];
  }

  bool add(Json value) {
    next_place() = std::move(value);
    return true;
  }

  bool open(Json empty) {
    open_.push_back(&(next_place() = std::move(empty)));
    text_.check_depth(open_.size());
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json number(std::string_view text) const {
    if (text.back() > '9') {
      if (non_finite_ == NonFinite::kNull) return nullptr;
      text_.refuse(fmt::format("{} is not a finite number", text));
    }
    if (std::uint64_t value = 0; parse_whole(text, value)) return value;
    if (std::int64_t value = 0; parse_whole(text, value)) return value;
    if (double value = 0; parse_whole(text, value)) return value;
    // Out of range, which nlohmann/json lets pass only if the number is tiny.
    Json tiny = Json::parse(text, nullptr, /*allow_exceptions=*/false);
    if (tiny.is_discarded()) text_.refuse(fmt::format("{} is too large", text.substr(0, 40)));
    return tiny;
  }

  /// RapidJSON 1.1 lets an escape such as \udc80 through, which is half of a surrogate pair.
  std::string checked(std::string_view text) const {
    const auto starts_surrogate = [](char a, char b) { return a == '\xed' && (b & 0x20) != 0; };
    if (std::ranges::adjacent_find(text, starts_surrogate) != text.end()) {
      text_.refuse("not valid JSON (a string holds half of a surrogate pair)");
    }
    return std::string(text);
  }

  const JsonText& text_;
  NonFinite non_finite_;
  Json& root_;
  std::vector<Json*> open_;  ///< The lists and objects around the next value, outermost first.
  std::string key_;
};

class OutlineBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, OutlineBuilder> {
 public:
  OutlineBuilder(const JsonText& text, JsonOutline& outline) : text_(text), outline_(outline) {}

  /// Any value.
  bool Default() {
    if (depth_ == 2 && in_list_) ++*length_;
    return outline_.is_object;
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    // Without a bound, a large file of short keys would fill the memory.
    constexpr std::size_t kMaxKeys = 1 << 20;
    if (depth_ == 1) length_ = &(outline_.lengths[{text, size}] = 0);
    if (outline_.lengths.size() > kMaxKeys) {
      text_.refuse(fmt::format("has over {} keys", kMaxKeys), "check that this is the right file");
    }
    return true;
  }
  bool StartObject() {
    outline_.is_object = true;
    return open(false);
  }
  bool StartArray() { return open(true); }
  bool EndObject(unsigned /*size*/) { return close(); }
  bool EndArray(unsigned /*size*/) { return close(); }

 private:
  bool open(bool is_list) {
    const bool goes_on = Default();
    text_.check_depth(++depth_);
    if (depth_ == 2) in_list_ = is_list;
    return goes_on;
  }

  bool close() {
    --depth_;
    return true;
  }

  const JsonText& text_;
  JsonOutline& outline_;
  std::size_t depth_ = 0;
  std::size_t* length_ = nullptr;  ///< Of the outermost object's latest member.
  bool in_list_ = false;           ///< Whether that member is a list.
};

// NOLINTEND(readability-identifier-naming)

/// Outlines the file's first `limit` bytes, and returns whether they are all of it.
bool outline_start(const fs::path& file, std::size_t limit, JsonOutline& outline) {
  std::vector<std::uint8_t> bytes = read_file(file, limit);
  const bool is_whole = bytes.size() < limit;
  JsonText text(file, std::move(bytes));
  OutlineBuilder builder(text, outline);
  try {
    text.parse(builder);
  } catch (const Error&) {
    if (is_whole) throw;  // Otherwise the cut may be the cause.
  }
  return is_whole;
}

}  // namespace

Json read_json(const fs::path& file, NonFinite non_finite) {
  check_json_size(file);
  return parse_json(file, read_file(file), non_finite);
}

Json parse_json(const fs::path& file, std::vector<std::uint8_t> bytes, NonFinite non_finite) {
  JsonText text(file, std::move(bytes));
  Json root;
  DocumentBuilder builder(text, non_finite, root);
  text.parse(builder);
  return root;
}

JsonOutline outline_json(const fs::path& file,
                         const std::function<bool(const JsonOutline&)>& is_enough) {
  JsonOutline outline;
  try {
    for (std::size_t limit = 1 << 20;; limit *= 64) {
      const bool is_whole = outline_start(file, limit, outline);
      if (is_whole || !outline.is_object) break;
      check_json_size(file);
      if (is_enough && is_enough(outline)) break;
    }
  } catch (const Error& error) {
    outline.problem = error.what();
  }
  return outline;
}

}  // namespace hashlight
