// No output replaces an input, or another output.
#include "cli/command_line.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

class Outputs : public CommandLine {
 protected:
  /// Expects a refusal before training, which names `file` and leaves it as it was.
  void expect_spared(const std::string& file, const Arguments& arguments) {
    const auto content = [&] { return fs::exists(dir / file) ? read_text(dir / file) : "absent"; };
    const std::string before = content();
    const Arguments quick{"--backend", "cpu",
                          "--n_steps", "1",
                          "--set",     "encoding.log2_hashmap_size=10",
                          "--set",     "marching.occupancy_resolution=32"};
    EXPECT_TRUE(refuses(quick + arguments, file + ": ")) << arguments.back();
    EXPECT_TRUE(content() == before) << file;
  }

  void copy_photo(const fs::path& to) const { dir.write(to, read_text(dir / "fog/photos/0.png")); }
};

TEST_F(Outputs, SpareThePhotosMasksDepthAndPointsOfTheScene) {
  for (const char* flag : {"--report", "--save_snapshot", "--save_cameras"}) {
    expect_spared("fog/photos/1.png", {"fog", flag, "fog/photos/1.png"});
  }
  std::string cameras = R"({"ply_file_path": "own.ply", )" + fog_cameras(10, 4).substr(1);
  cameras.insert(cameras.find(R"("file_path)"), R"("depth_path": "depth/0.png", )");
  dir.write("fog/transforms.json", cameras);
  dir.write("fog/own.ply", "ply");
  expect_spared("fog/own.ply", {"fog", "--report", "fog/own.ply"});
  for (const std::string folder : {"fog/masks", "fog/depth"}) {
    copy_photo(folder + "/0.png");
    expect_spared(folder + "/0.png", {"fog", "--holdout", "5", "--screenshot_dir", folder});
    expect_spared(folder + "/0.png", {"fog", "--video_output", folder + "/%d.png"});
  }
}

TEST_F(Outputs, SpareFilesThatTheRunDidNotLoad) {
  fs::copy(dir / "fog", dir / "other", fs::copy_options::recursive);
  expect_spared("other/transforms.json", {"fog", "--save_cameras", "other/transforms.json"});
  expect_spared("other/photos/0.png",
                {"fog", "--holdout", "5", "--screenshot_dir", "other/photos"});

  copy_photo("fog/test/0.png");
  std::string test_cameras = fog_cameras(1, 4);
  test_cameras.replace(test_cameras.find("photos/"), 6, "test");
  dir.write("fog/transforms_test.json", test_cameras);
  expect_spared("fog/test/0.png",
                {"fog/transforms.json", "--holdout", "5", "--screenshot_dir", "fog/test"});
}

TEST_F(Outputs, ReplaceTheirOwnEarlierFilesUnlessTheseAreRead) {
  const Arguments outputs{"fog",      "--holdout",        "5",      "--save_cameras",
                          "c.json",   "--report",         "r.json", "--save_snapshot",
                          "a.hlight", "--screenshot_dir", "shots"};
  ASSERT_TRUE(trains(outputs));
  EXPECT_TRUE(trains(outputs));
  expect_spared("c.json", {"fog", "--test_transforms", "c.json", "--save_cameras", "c.json"});
}

TEST_F(Outputs, ReplaceOnlyTheirOwnColmapModels) {
  for (const char* name : {"model/", "model"}) ASSERT_TRUE(trains({"fog", "--save_cameras", name}));
  expect_spared("model/cameras.txt", {"model", "--save_cameras", "model"});
  const std::string cameras = read_text(dir / "model/cameras.txt");
  dir.write("model/cameras.txt", cameras.substr(cameras.find('\n')));
  expect_spared("model/cameras.txt", {"fog", "--save_cameras", "model"});
}

TEST_F(Outputs, SpareEachOther) {
  expect_spared("x.hlight", {"fog", "--save_snapshot", "x.hlight", "--save_cameras", "x.hlight"});
  expect_spared("x.json", {"fog", "--report", "x.json", "--save_cameras", "./x.json"});
  expect_spared("fog.hlight", {"fog", "--report", "fog.hlight"});
  for (const char* flag : {"--save_snapshot", "--report"}) {
    expect_spared("x_0003.png", {"fog", flag, "x_0003.png", "--video_output", "x.png"});
  }
  expect_spared("o/0.png",
                {"fog", "--holdout", "5", "--screenshot_dir", "o", "--video_output", "o/%d.png"});
}

}  // namespace
}  // namespace hashlight::testing
