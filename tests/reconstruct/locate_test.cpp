// Captures as they arrive: zipped, one folder down, or as an app leaves them.
#include "hashlight/capture.h"
#include "hashlight/files.h"
#include "scene/scene_fixture.h"
#include "support/video.h"
#include "support/zip.h"

namespace hashlight::testing {
namespace {

class Arrival : public ::testing::Test {
 protected:
  Scene open(const std::filesystem::path& name) const {
    return open_scene(dir / name, {}, {.cache = cache.path()});
  }

  void write_scene(const std::filesystem::path& folder) const {
    for (const ZippedFile& file : scene_files("")) dir.write(folder / file.name, file.data);
  }

  static std::vector<ZippedFile> scene_files(const std::string& folder) {
    return {{folder + "transforms.json", camera_file(kFocal, {entry("images/a.png")})},
            {folder + "images/a.png", plain_png(8, 6)}};
  }

  ::testing::AssertionResult refuses(const ZippedFile& extra, std::string_view message) const {
    std::vector<ZippedFile> files = scene_files("");
    files.push_back(extra);
    dir.write("a.zip", zip_of(files));
    return fails_with(message, [&] { open("a.zip"); });
  }

  /// The names of the plain files and links in the cache.
  Names cached() const {
    Names found;
    for (const auto& item : std::filesystem::recursive_directory_iterator(cache.path())) {
      if (!item.is_directory() && item.path().extension() != ".lock") {
        found.push_back(item.path().filename());
      }
    }
    std::ranges::sort(found);
    return found;
  }

  ScratchDir dir, cache;
};

TEST_F(Arrival, AZipOpensByItsNameAndFromItsFolder) {
  std::vector<ZippedFile> files = scene_files("scans\\garden/");
  files.push_back({"__MACOSX/scans/garden/transforms.json", "{}"});
  files.push_back({"scans/link", "garden", 0120777});
  const auto zip = dir.write("garden.zip", zip_of(files));
  EXPECT_EQ(file_kind(zip), FileKind::kScene);
  for (const char* name : {"garden.zip", ""}) {
    const Scene scene = open(name);
    EXPECT_EQ(names(scene), Names{"images/a.png"});
    EXPECT_EQ(scene.source, zip);
    EXPECT_TRUE(exists(scene.photo_folder / "images/a.png"));
  }
  EXPECT_EQ(cached(), (Names{".source", "a.png", "transforms.json"}));
}

TEST_F(Arrival, AZipIsUnpackedAgainOnlyWhenItChanges) {
  std::vector<ZippedFile> files = scene_files("");
  dir.write("a.zip", zip_of(files));
  const auto photo = open("a.zip").photo_folder / "images/a.png";
  const auto unpacked = last_write_time(photo);
  open("a.zip");
  EXPECT_EQ(last_write_time(photo), unpacked);
  files[1].data = plain_png(80, 60);
  dir.write("a.zip", zip_of(files));
  EXPECT_EQ(open("a.zip").frames.at(0).photo.width, 80);
}

TEST_F(Arrival, Record3dsArchiveOpens) {
  dir.write("room.r3d", zip_of({{"metadata", R"({"K": [9, 0, 0, 0, 9, 0, 4, 3, 1],
                                                 "poses": [[0, 0, 0, 1, 1, 2, 3]]})"},
                                {"rgbd/0.jpg", plain_png(8, 6)}}));
  EXPECT_EQ(open("room.r3d").frames.at(0).camera.pose.position, (Vec3d{1, 2, 3}));
}

TEST_F(Arrival, AZipThatLeavesItsFolderOrExpandsWildlyWritesNothing) {
  for (const std::string& name : Names{"../b", "a/../../b", "..\\b", dir / "b"}) {
    EXPECT_TRUE(refuses({name, "x"}, "would lie outside its folder")) << name;
  }
  EXPECT_TRUE(refuses({.name = "b", .stated_size = 1 << 30}, "over 100 times its size"));
  EXPECT_EQ(cached(), Names{});
  EXPECT_FALSE(exists(dir / "b"));
}

TEST_F(Arrival, AFaultyZipIsNamedWithTheCause) {
  EXPECT_TRUE(
      refuses({.name = "b", .data = "long", .stated_size = 1}, "a.zip: the archive is damaged"));
  EXPECT_TRUE(refuses({.name = "b", .flags = 1}, "has a password"));
  EXPECT_TRUE(refuses({"images/a.png/b"}, "cannot be made"));
  dir.write("a.zip", zip_of(scene_files("")).substr(0, 99));
  EXPECT_TRUE(fails_with("cut short", [&] { open("a.zip"); }));
  dir.write("a.zip", zip_of({{"inner.zip", zip_of(scene_files(""))}}));
  EXPECT_TRUE(fails_with("a.zip: it holds no", [&] { open("a.zip"); }));
  dir.write("a.7z", "7z");
  EXPECT_TRUE(fails_with("unpack it", [&] { open("a.7z"); }));
}

TEST_F(Arrival, TheOnlySceneOneFolderDownOpensAndSeveralAreNamed) {
  write_scene("garden");
  dir.write("notes/todo.txt", "");
  const Scene scene = open("");
  EXPECT_EQ(scene.source, dir / "garden");
  EXPECT_TRUE(has_note(scene, "garden, the only capture"));
  write_scene("kitchen");
  EXPECT_TRUE(fails_with("kitchen; open one of them", [&] { open(""); }));
}

TEST_F(Arrival, CamerasInASubfolderAreTakenIfTheyPoseThePhotos) {
  for (const std::string folder : {"images", "export"}) {
    dir.write(folder + "/scan/images/a.png", plain_png(8, 6));
    dir.write(folder + "/scan/" + folder + "/a.nvm", "NVM_V3\n1\na.png 9 1 0 0 0 1 2 3 0 0\n0\n");
    const Scene scene = open(folder + "/scan");
    EXPECT_EQ(scene.frames.at(0).camera.pose.position, (Vec3d{1, 2, 3}));
    EXPECT_TRUE(has_note(scene, "took the cameras from"));
  }
}

TEST_F(Arrival, CamerasThatAreNotUsedAreNamedBeforeTheSearch) {
  for (const char* name : {"1.png", "2.png", "3.png"}) dir.write(name, "damaged");
  write_scene("other");
  const auto told = [&] {
    std::string notes;
    const auto tell = [&](std::string_view note) { notes += note; };
    EXPECT_THROW(open_scene(dir.path(), {}, {.cache = cache.path(), .on_note = tell}), Error);
    return notes;
  };
  EXPECT_NE(told().find("other are not used"), std::string::npos);
  dir.write("scan.psx", "");
  EXPECT_NE(told().find("is a Metashape project"), std::string::npos);
}

TEST_F(Arrival, StrayScannersVideoGivesFramesWithTheirOwnPosesAndDepth) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  std::string odometry = "timestamp, frame, x, y, z, qx, qy, qz, qw\n";
  for (int frame = 0; frame < 20; ++frame) {
    odometry += fmt::format("0, {0:06}, {0}, 0, 0, 0, 0, 0, 1\n", frame);
    dir.write(fmt::format("depth/{:06}.png", frame), encode_png(1, {1000 + frame}, {1, 16}));
  }
  dir.write("odometry.csv", odometry);
  dir.write("camera_matrix.csv", "30, 0, 16\n0, 30, 16\n0, 0, 1");
  write_tiny_video(dir / "rgb.mp4", "mp4", 20);
  for (const char* name : {"", "odometry.csv", "rgb.mp4"}) {
    const Scene scene = open_scene(dir / name, {}, {.video_frames = 5, .cache = cache.path()});
    ASSERT_EQ(scene.frames.size(), 5U);
    for (const Frame& frame : scene.frames) {
      const double number = frame.camera.pose.position.x;
      EXPECT_EQ(frame.image, fmt::format("images/frame_{:06}.jpg", std::lround(number)));
      EXPECT_NEAR(frame.depth.depths.at(0), 1 + number / 1000, 1e-6);
    }
  }
}

}  // namespace
}  // namespace hashlight::testing
