#include "cli/command_line.h"
#include "hashlight/image.h"
#include "support/mesh_files.h"

namespace hashlight::testing {
namespace {

class MeshFlags : public CommandLine {
 protected:
  MeshFlags() {
    dir.write("card.obj", "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\nl 1 2\n");
    dir.write("sky.hdr", kTinyHdr);
  }

  Photo screenshot(const Arguments& arguments) {
    EXPECT_TRUE(succeeds(
        Arguments{"card.obj", "--screenshot_dir", "out", "--width", "16", "--height", "12"} +
        arguments));
    return load_photo(dir / "out/home.png");
  }
};

TEST_F(MeshFlags, AMeshOpensAsAModelInTheLightThatItIsGiven) {
  const Photo red = screenshot(
      {"--environment", "1,0,0", "--bounces", "1", "--screenshot_depth", "--screenshot_normals"});
  EXPECT_TRUE(contains(err, "warning: card.obj: points, lines"));
  EXPECT_NEAR(red.at(8, 6).rgb.x, 0.906, 0.1);
  EXPECT_EQ(red.at(8, 6).rgb.y, 0);
  EXPECT_EQ(red.at(0, 0).rgb, Vec3{});
  EXPECT_TRUE(exists(dir / "out/home.depth.exr") && exists(dir / "out/home.normals.exr"));
  EXPECT_GT(screenshot({"--environment", "sky.hdr", "--show_environment"}).at(0, 0).rgb.x, 0.7);
}

TEST_F(MeshFlags, WhatAMeshCannotDoIsRefusedAndTheMeshIsKept) {
  EXPECT_TRUE(refuses({"card.obj", "--environment", "gone.hdr"}, "gone.hdr"));
  EXPECT_TRUE(refuses({"card.obj", "--environment", "1,-1,1"}, "--environment", 2));
  EXPECT_TRUE(refuses({"card.obj", "--bounces", "17"}, "--bounces", 2));
  EXPECT_TRUE(refuses({"card.obj", "--network", "cpu"}, "no network"));
  EXPECT_TRUE(refuses({"card.obj", "--report", "card.obj"}, "would be replaced"));
  EXPECT_TRUE(refuses({"card.obj", "--environment", "sky.hdr", "--report", "sky.hdr"},
                      "would be replaced"));
  EXPECT_TRUE(refuses({"--backend", "cpu", "--environment", "1,1,1"}, "only a mesh", 2));
  dir.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
  EXPECT_TRUE(refuses({"bad.obj"}, "bad.obj:2"));
}

}  // namespace
}  // namespace hashlight::testing
