#include "hashlight/files.h"
#include "math/random.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/video.h"

namespace hashlight {
namespace {

using namespace std::string_view_literals;
using testing::fails_with;
using testing::ScratchDir;

TEST(FileKind, ContentDecidesAndNamesDoNot) {
  const ScratchDir dir;
  EXPECT_EQ(file_kind(dir.path()), FileKind::kScene);
  for (const auto& [content, kind] : {
           std::pair{R"({"frames": []})"sv, FileKind::kScene},
           {"\xef\xbb\xbf // Cameras\n{\"frames\": []}", FileKind::kScene},
           {"\xff\xfe{\0\"\0l\0o\0s\0s\0\"\0:\0{\0}\0}\0"sv, FileKind::kNetworkConfig},
           {R"({"parent": "base"})", FileKind::kNetworkConfig},
           {R"({"marching": {}})", FileKind::kNetworkConfig},
           {R"({"path": []})", FileKind::kCameraPath},
           {R"({"camera_path": []})", FileKind::kCameraPath},
           {"HLIGHT", FileKind::kSnapshot},
           {"\x1f\x8b\x08", FileKind::kSnapshot},
           {"\x78\x9c", FileKind::kSnapshot},
           {"\x81\xa8snapshot", FileKind::kSnapshot},
           {"\xde\0\x10\xa8snapshot"sv, FileKind::kSnapshot},
       }) {
    EXPECT_EQ(file_kind(dir.write("file.png", content)), kind) << content;
  }
}

TEST(FileKind, AVideoIsAScene) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const ScratchDir dir;
  EXPECT_EQ(file_kind(testing::write_tiny_video(dir / "file.json", "mp4")), FileKind::kScene);
}

TEST(FileKind, OtherFilesAreRefusedByName) {
  SKIP_WITHOUT_PROGRAM("ffprobe");
  const ScratchDir dir;
  for (const auto& [content, message] : {
           std::pair{""sv, "odd: is empty"},
           {"\x89PNG\r\n", "odd: is not a scene"},
           {"\xff\xd8\xff\xe0", "odd: is not a scene"},
           {"{\"frames\": [", "odd"},
           {"{}", "odd: is neither"},
           {"/**/ 3", "odd: is not a scene"},
       }) {
    const auto file = dir.write("odd", content);
    EXPECT_TRUE(fails_with(message, [&] { file_kind(file); }));
  }
  const auto pasted = dir.write("pasted.json", "```json\n{}\n```");
  EXPECT_TRUE(fails_with("pasted.json:1: not valid JSON", [&] { file_kind(pasted); }));
  EXPECT_TRUE(fails_with("absent: cannot read", [&] { file_kind(dir / "absent"); }));
}

TEST(FileKind, RandomBytesAreRefusedOrLeftToTheSnapshotReader) {
  const ScratchDir dir;
  const testing::ScopedPath without_ffprobe(dir.path());  // Which is too slow to ask so often.
  for (std::uint32_t trial = 0; trial < 300; ++trial) {
    Random random(7, trial);
    std::string bytes(random.below(7), '\0');
    for (char& byte : bytes) byte = static_cast<char>(random.bits());
    try {
      EXPECT_EQ(file_kind(dir.write("noise", bytes)), FileKind::kSnapshot);
    } catch (const Error& error) {
      EXPECT_NE(std::string_view(error.what()).find("noise"), std::string_view::npos);
    }
  }
}

TEST(Inputs, TakeOneFileOfEachKind) {
  const ScratchDir dir;
  Inputs inputs;
  inputs.add(dir.write("a", "HLIGHT"));
  inputs.add(dir.write("b", R"({"encoding": {}})"));
  inputs.add(dir.path());
  EXPECT_EQ(inputs.snapshot, dir / "a");
  EXPECT_EQ(inputs.network, (dir / "b").string());
  EXPECT_EQ(inputs.scene, dir.path());
  EXPECT_TRUE(fails_with("second scene", [&] { inputs.add(dir.path()); }));
}

TEST(SnapshotNames, AModelIsNamedAfterItsSnapshotOrItsScene) {
  const ScratchDir dir;
  const auto name_for = [](const std::filesystem::path& source, const char* snapshot = "") {
    TestbedSetup setup;
    setup.scene = std::make_shared<Scene>(Scene{source, {}, {}, {}, {}});
    setup.snapshot = snapshot;
    return model_name(setup);
  };
  EXPECT_EQ(name_for(dir.write("fox.v2/transforms_train.json", "")), "fox.v2");
  EXPECT_EQ(name_for(dir / "fox.v2/"), "fox.v2");
  EXPECT_EQ(name_for(dir / "fox.v2/."), "fox.v2");
  EXPECT_EQ(name_for(dir.write("fox.v2/den.json", "")), "den");
  EXPECT_EQ(name_for(dir / "fox.v2", "old/cub.ingp"), "cub");
}

TEST(SnapshotNames, AnUnusedPathStepsOverWhatExists) {
  const ScratchDir dir;
  const std::string name = (dir / "fox").string();
  EXPECT_EQ(unused_snapshot_path(name), dir / "fox.hlight");
  dir.write("fox.hlight", "");
  std::filesystem::create_symlink(dir / "nowhere", dir / "fox-2.hlight");
  EXPECT_EQ(unused_snapshot_path(name), dir / "fox-3.hlight");
}

}  // namespace
}  // namespace hashlight
