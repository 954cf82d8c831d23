#include "core/json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "math/random.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

/// What `read_json` makes of a file with this content, written compactly.
std::string reread(std::string_view content) {
  const ScratchDir dir;
  return read_json(dir.write("a.json", content)).dump();
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Json, AcceptsCommentsByteOrderMarksAndWindowsLines) {
  EXPECT_EQ(reread("\xef\xbb\xbf// \"[\r\n{\"a\": /* NaN \" */ 1,\r\n\"b\": \"//\"}\r\n// end"),
            R"({"a":1,"b":"//"})");
  EXPECT_EQ(reread("// Old Macs end lines so.\r[1]"), "[1]");
}

TEST(Json, AcceptsUtf16InEitherOrderWithOrWithoutAMark) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(reread(utf16(u"\ufeff[\"é狐🦊\"]", big_endian)), "[\"é狐🦊\"]");
    EXPECT_EQ(reread(utf16(u"[\"é狐🦊\"]", big_endian)), "[\"é狐🦊\"]");
  }
}

TEST(Json, ReadsNonFiniteNumbersAsNullButLeavesStrings) {
  EXPECT_EQ(reread(R"([NaN, -Infinity, Infinity, -nan, inf, -1, "NaN \" NaN"])"),
            R"([null,null,null,null,null,-1,"NaN \" NaN"])");
  EXPECT_EQ(reread(R"({"nan":nan, "inf": /**/-inf, "x": ", nan"})"),
            R"({"inf":null,"nan":null,"x":", nan"})");
}

TEST(Json, DropsATrailingCommaAndNoOther) {
  EXPECT_EQ(reread("{\"a\": [1, \",]\", /* 3 */ ],\r\n// \"b\": 2\n}"), R"({"a":[1,",]"]})");
  EXPECT_TRUE(fails_with("not valid JSON", [] { reread("[1,,2]"); }));
}

TEST(Json, ErrorsGiveFileAndLine) {
  EXPECT_TRUE(fails_with("a.json:3: not valid JSON", [] { reread("[NaN,\n2,\n3 4]"); }));
  EXPECT_TRUE(fails_with("a.json:1: not valid JSON", [] { reread("[\"open\n]"); }));
  EXPECT_TRUE(fails_with("a.json:1: not valid JSON", [] { reread(""); }));
  EXPECT_TRUE(fails_with("1e999", [] { reread("[1e999]"); }));
}

TEST(Json, RefusesDeepNesting) {
  EXPECT_TRUE(fails_with("a.json:1: nested", [] { reread(std::string(100000, '[')); }));
}

TEST(Json, AnOutlineCountsTheItemsOfTheOutermostLists) {
  const ScratchDir dir;
  const auto file =
      dir.write("a.json", R"(/* {"e": [1]} */ {"a": [1, "],[", [2, 3], {"e": [4]}, /* , */],
      "b": [ ], "c": {"a": [1], "x": 2}, "d": "e", "other": [1, 2]})");
  using Lengths = decltype(JsonOutline::lengths);
  EXPECT_EQ(outline_json(file).lengths,
            (Lengths{{"a", 4}, {"b", 0}, {"c", 0}, {"d", 0}, {"other", 2}}));
  EXPECT_EQ(outline_json(file).problem, "");
  EXPECT_FALSE(outline_json(dir.write("a.json", R"([{"a": [1]}])")).is_object);
  EXPECT_TRUE(outline_json(dir.write("a.json", R"({"a": [1,)"))
                  .problem.ends_with(
                      "a.json:1: not valid JSON (the file ends too soon); correct that line"));
}

TEST(Json, TheOutlineOfALargeFileStopsWhenItIsEnough) {
  const ScratchDir dir;
  const auto file =
      dir.write("a.json", "{\"a\": [1," + std::string(2 << 20, ' ') + "2], \"b\": 3}");
  EXPECT_EQ(outline_json(file).length("a"), 2);
  const JsonOutline start =
      outline_json(file, [](const JsonOutline& json) { return json.has("a"); });
  EXPECT_EQ(start.length("a"), 1);
  EXPECT_EQ(start.problem, "");
}

TEST(Json, NumbersKeepTheirTypeAndEveryBit) {
  EXPECT_EQ(reread("[18446744073709551615, -9223372036854775808, 1.0, -0.0, 1e-999, 1E2]"),
            "[18446744073709551615,-9223372036854775808,1.0,-0.0,0.0,100.0]");
  EXPECT_TRUE(fails_with("9e308 is too large", [] { reread("[9e308]"); }));
  nlohmann::json numbers;
  Random random(2, 0);
  for (int i = 0; i < 2000; ++i) {
    numbers.push_back(std::ldexp(random.bits() / 3.0, static_cast<int>(random.below(2000)) - 1060));
  }
  EXPECT_EQ(reread(numbers.dump()), numbers.dump());
}

TEST(Json, StringsMustBeUnicode) {
  EXPECT_EQ(reread(R"(["\ud55c"])"), "[\"한\"]");
  EXPECT_TRUE(fails_with("not in UTF-8", [] { reread("[\"caf\xe9\"]"); }));
  EXPECT_TRUE(fails_with("surrogate", [] { reread(R"(["\udc80"])"); }));
}

TEST(Json, DamagedTextParsesOrFailsInOneLine) {
  for (std::uint32_t trial = 0; trial < 300; ++trial) {
    Random random(1, trial);
    std::string text = "{\"a\": [1, NaN, \"\\\"\"], /* b */\n\"c\": {}} // d";
    text.resize(1 + random.below(text.size()));
    text[random.below(text.size())] = static_cast<char>(random.bits());
    EXPECT_TRUE(fails_with("a.json", [&] {
      reread(text);
      throw Error("a.json parsed");
    }));
  }
}

}  // namespace
}  // namespace hashlight::testing
