#include "core/file.h"

#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

using testing::fails_with;
using testing::ScratchDir;
using Bytes = std::vector<std::uint8_t>;

TEST(File, WritingReplacesTheFileAndLeavesNothingElse) {
  const ScratchDir dir;
  write_file_atomically(dir / "new/a.bin", Bytes{9});
  write_file_atomically(dir / "new/a.bin", Bytes{1, 2, 3});
  check_writable(dir / "new/b.bin");
  EXPECT_EQ(read_file(dir / "new/a.bin"), (Bytes{1, 2, 3}));
  EXPECT_EQ(read_file(dir / "new/a.bin", 2), (Bytes{1, 2}));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir / "new"), {}), 1);
}

TEST(File, WritingThroughALinkKeepsTheLink) {
  const ScratchDir dir;
  std::filesystem::create_symlink(dir.write("real", "old"), dir / "link");
  write_file_atomically(dir / "link", Bytes{7});
  EXPECT_TRUE(std::filesystem::is_symlink(dir / "link"));
  EXPECT_EQ(read_file(dir / "real"), Bytes{7});
}

TEST(File, CheckingRemovesWhatKilledWritersLeftButNotWhatLiveOnesWrite) {
  const ScratchDir dir;
  const auto abandoned = dir.write(".hashlight-0123abcd.partial", "half");
  const auto foreign = dir.write(".download.partial", "half");
  produce_file_atomically(dir / "a.bin", [&](const std::filesystem::path& partial) {
    check_writable(dir / "b.bin");
    EXPECT_TRUE(std::filesystem::exists(partial));
  });
  EXPECT_FALSE(std::filesystem::exists(abandoned));
  EXPECT_TRUE(std::filesystem::exists(foreign));
}

TEST(File, CheckingManyFilesSweepsEachFolderAndFindsAFolderAmongThem) {
  const ScratchDir dir;
  const auto abandoned = dir.write("b/.hashlight-0123abcd.partial", "half");
  std::vector files{dir / "a/1", dir / "a/2", dir / "b/1"};
  check_all_writable(files);
  EXPECT_TRUE(std::filesystem::is_empty(dir / "a"));
  EXPECT_FALSE(std::filesystem::exists(abandoned));
  files.push_back(dir / "a/2/below");
  EXPECT_TRUE(fails_with("a/2: is a folder", [&] { check_all_writable(files); }));
  files = {dir / "a/1", dir / "a" / std::string(300, 'x')};
  EXPECT_TRUE(fails_with("cannot write", [&] { check_all_writable(files); }));
}

TEST(File, ANewFileYieldsToOneThatTookItsNameMeanwhile) {
  const ScratchDir dir;
  int asked = 0;
  const auto file = produce_new_file([&] { return dir / (++asked <= 2 ? "a.bin" : "b.bin"); },
                                     [&](const std::filesystem::path& draft) {
                                       write_file_atomically(draft, Bytes{1});
                                       dir.write("a.bin", "theirs");
                                     });
  EXPECT_EQ(file, dir / "b.bin");
  EXPECT_EQ(read_file(file), Bytes{1});
  EXPECT_EQ(read_file(dir / "a.bin").size(), 6);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 2);
}

TEST(File, FailuresNameTheFile) {
  const ScratchDir dir;
  dir.write("plain", "");
  EXPECT_TRUE(fails_with("absent: cannot read", [&] { read_file(dir / "absent"); }));
  EXPECT_TRUE(fails_with("plain/a: cannot write", [&] { check_writable(dir / "plain/a"); }));
  EXPECT_TRUE(fails_with("is a folder", [&] { check_writable(dir.path()); }));
}

}  // namespace
}  // namespace hashlight
