#include "core/readers.h"

#include <fmt/format.h>

#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

TEST(LineReader, LinesMayEndAsOnAnySystem) {
  const ScratchDir dir;
  for (const char* end : {"\n", "\r\n", "\r"}) {
    LineReader in(dir.write("a.txt", fmt::format("# Note{0}1 a b{0}{0}x{0}", end)));
    ASSERT_TRUE(in.next_line());
    EXPECT_EQ(in.rest(), "1 a b");
    ASSERT_TRUE(in.next_line());
    EXPECT_TRUE(fails_with("a.txt:4: \"x\" is not a number", [&] { in.number(); }));
    EXPECT_FALSE(in.next_line());
  }
}

}  // namespace
}  // namespace hashlight::testing
