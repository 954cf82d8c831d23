#include "viewer/state/file_chooser.h"

#include "core/fail.h"
#include "support/environment.h"
#include "support/eventually.h"
#include "support/files.h"

namespace hashlight::viewer {
namespace {

class FileChooserTest : public ::testing::Test {
 protected:
  FileChooser chooser_for(std::vector<std::string> extensions) {
    for (const char* name : {"b10.png", "b9.png", "a.txt", ".hidden.png", "zoo/c.png"}) {
      dir.write(name, "x");
    }
    return {{.extensions = std::move(extensions),
             .accept =
                 [this](const std::filesystem::path& file) {
                   if (file.stem() == "refused") fail("not this one");
                   accepted = file;
                 }},
            dir.path()};
  }

  static bool confirms(FileChooser& chooser, const char* name) {
    chooser.name = name;
    return chooser.confirm();
  }

  testing::ScratchDir dir;
  std::filesystem::path accepted;
};

TEST_F(FileChooserTest, ListsFoldersThenFittingFilesInNaturalOrder) {
  const FileChooser chooser = chooser_for({".png"});
  std::string names;
  for (const FolderEntry& entry : chooser.entries()) names += entry.name + " ";
  EXPECT_EQ(names, "zoo b9.png b10.png ");
}

TEST_F(FileChooserTest, OpensWhatExistsOrElseTheFolder) {
  FileChooser chooser = chooser_for({});
  EXPECT_FALSE(confirms(chooser, "missing"));
  EXPECT_NE(chooser.problem(), "");
  chooser.enter(dir / "zoo/../zoo/");
  EXPECT_TRUE(chooser.confirm());
  EXPECT_EQ(accepted, dir / "zoo");
}

TEST_F(FileChooserTest, ReplacesAFileOnlyIfItsNameIsConfirmedTwice) {
  FileChooser chooser = chooser_for({".png"});
  EXPECT_FALSE(confirms(chooser, "b9"));
  EXPECT_TRUE(chooser.asks_to_replace());
  EXPECT_FALSE(confirms(chooser, "b10.png"));
  EXPECT_TRUE(confirms(chooser, "b10.png"));
  EXPECT_EQ(accepted, dir / "b10.png");
}

TEST_F(FileChooserTest, StaysOpenOnAWrongExtensionAFolderOrARefusal) {
  FileChooser chooser = chooser_for({".png", ".exr"});
  EXPECT_FALSE(confirms(chooser, "new.jpg"));
  EXPECT_TRUE(chooser.problem().ends_with(".png or .exr"));
  EXPECT_FALSE(confirms(chooser, "refused"));
  EXPECT_EQ(chooser.problem(), "not this one");
  EXPECT_FALSE(confirms(chooser, "zoo"));
  EXPECT_TRUE(confirms(chooser, "new"));
  EXPECT_EQ(accepted, dir / "zoo/new.png");
}

TEST_F(FileChooserTest, TheDesktopsAnswerIsTakenOrElsePutRightHere) {
  const testing::ScopedPath path(dir / "bin");
  FileChooser chooser = chooser_for({".png"});
  chooser.ask_desktop();
  EXPECT_FALSE(chooser.waits_for_desktop());
  const auto ends_with = [&](const std::string& script) {
    std::filesystem::permissions(dir.write("bin/kdialog", "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
    chooser.ask_desktop();
    bool ended = false;
    EXPECT_TRUE(testing::eventually([&] {
      ended = chooser.hear_desktop();
      return !chooser.waits_for_desktop();
    }));
    return ended;
  };
  EXPECT_TRUE(ends_with("exit 1"));
  EXPECT_EQ(accepted, "");
  EXPECT_FALSE(ends_with("echo no theme >&2; exit 3"));
  EXPECT_TRUE(chooser.problem().ends_with("no theme"));
  EXPECT_FALSE(ends_with(R"(echo "${4}b9")"));
  EXPECT_TRUE(chooser.asks_to_replace()) << "the desktop has not seen the extension";
  for (const char* name : {"b9.png", "$(a); 'b'.png"}) {
    chooser.name = name;
    EXPECT_TRUE(ends_with(R"(echo a warning >&2; echo "$4")"));
    EXPECT_EQ(accepted, dir / name);
  }
}

}  // namespace
}  // namespace hashlight::viewer
