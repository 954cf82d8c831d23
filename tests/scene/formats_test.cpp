// LLFF and Record3D, and the NumPy and PLY files that captures come with.
#include "math/random.h"
#include "scene/depth.h"
#include "scene/import/npy.h"
#include "scene/import/ply.h"
#include "scene_fixture.h"

namespace hashlight::testing {
namespace {

using FormatsTest = SceneTest;

/// A camera at (`x`, 2, 3) that is turned a quarter about z, for photos of 32×24.
std::string llff_row(double x) {
  return packed(1.0, 0.0, 0.0, x, 24.0, 0.0, 1.0, 0.0, 2.0, 32.0, 0.0, 0.0, 1.0, 3.0, 40.0, 5.0,
                9.0);
}
constexpr Pose kQuarterTurn{{{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}, {1, 2, 3}};

NumberTable read_any_npy(const std::filesystem::path& file) {
  return read_npy(file, [](int, int) {});
}

TEST_F(FormatsTest, LlffRowsFollowTheSortedPhotosOfAnySize) {
  add_photos({"images_4/10.png", "images_4/2.png", "images_4/3.png", "images_4/.hidden.png"});
  dir.write("images_4/Thumbs.db", "");
  dir.write("poses_bounds.npy", npy_file("(3, 17)", llff_row(7) + llff_row(1) + llff_row(NAN)));
  const Scene scene = open();
  EXPECT_EQ(names(scene), (Names{"images_4/2.png", "images_4/10.png"}));
  EXPECT_EQ(summary(scene.frames.at(0)), "8x6 f 10 10 c 4 3");
  EXPECT_EQ(pose_difference(scene.frames[0].camera.pose, kQuarterTurn), 0);
  EXPECT_TRUE(was_skipped(scene, "images_4/3.png", "out of range"));
  EXPECT_NEAR(scene.framing.to_dataset({0.5, 0.5, 0.5}).z, 3 - 7, 1);
}

TEST_F(FormatsTest, LlffNeedsAsManyPhotosAsPoses) {
  add_photos({"images/1.png", "images/2.png"});
  dir.write("poses_bounds.npy", npy_file("(1, 17)", llff_row(1)));
  EXPECT_TRUE(fails_with("poses 1 photos, but images/ has 2", [&] { open(); }));
  dir.write("poses_bounds.npy", npy_file("(17, 1)", llff_row(1)));
  EXPECT_TRUE(fails_with("LLFF's have 17", [&] { open(); }));
}

TEST_F(FormatsTest, Record3dHasColumnMajorIntrinsicsAndDepthInMetres) {
  add_photos({"rgb/0.jpg", "rgb/1.jpg"});
  dir.write("depth/0.exr", encode_exr(4, std::vector(12, 1.5F), 1));
  const std::string keys = R"({"w": 16, "h": 12, "K": [20,0,0, 0,22,0, 9,5,1],
                               "poses": [[0,0,1,1, 1,2,3], [0,0,0,0, 1,2,3]])";
  dir.write("metadata.json", keys + "}");
  const Scene scene = open();
  EXPECT_EQ(summary(scene.frames.at(0)), "8x6 f 10 11 c 4.5 2.5");
  EXPECT_LT(pose_difference(scene.frames[0].camera.pose, kQuarterTurn), 1e-12);
  EXPECT_EQ(scene.frames[0].depth.depths, std::vector(12, 1.5F));
  EXPECT_EQ(scene.framing.up, (Vec3d{0, 1, 0}));
  EXPECT_TRUE(was_skipped(scene, "rgb/1.jpg", "singular"));

  const Frame doubled = load_scene(dir.path(), {.depth_scale = 2}).frames.at(0);
  EXPECT_EQ(doubled.depth.depths, std::vector(12, 3.0F));
  EXPECT_EQ(doubled.origin.depth_unit, 2);

  dir.write("metadata.json", keys + R"(, "perFrameIntrinsicCoeffs": [[30,32,8,6], [1,1,1,1]]})");
  EXPECT_EQ(summary(open("metadata.json").frames.at(0)), "8x6 f 15 16 c 4 3");
}

TEST_F(FormatsTest, TheBestDescriptionIsTakenAndNamed) {
  add_photos({"images/1.png"});
  dir.write("poses_bounds.npy", npy_file("(1, 17)", llff_row(1)));
  const Scene scene = load(kFocal);
  EXPECT_EQ(names(scene), Names{"a.png"});
  EXPECT_TRUE(has_note(scene, "from transforms.json; to use poses_bounds.npy instead"));
  EXPECT_EQ(names(open("poses_bounds.npy")), Names{"images/1.png"});
}

TEST_F(FormatsTest, LlffDepthsThatNoScaleFitsAreRefused) {
  add_photos({"images/1.png"});
  const std::string row = llff_row(1).substr(0, 15 * sizeof(double)) + packed(1e-30, 2e-30);
  dir.write("poses_bounds.npy", npy_file("(1, 17)", row));
  EXPECT_TRUE(fails_with("its size or place is out of range", [&] { open(); }));
}

TEST_F(FormatsTest, AnArrayOfDepthsIsLimitedAsAnImageIs) {
  const auto file = dir.write("a.npy", npy_file("(70000, 1)", std::string(70000, '\1'), "|u1"));
  EXPECT_TRUE(fails_with("a.npy: a size of 1x70000", [&] { load_depth(file, 1, Photo{}); }));
}

TEST_F(FormatsTest, NumpyArraysComeInAnyTypeAndOrder) {
  const auto values = [&](const std::string& file) {
    return read_any_npy(dir.write("a.npy", file)).values;
  };
  const std::vector<double> expected{1, 2, -3, 4};
  EXPECT_EQ(values(npy_file("(2L, 2L)", packed(1.0F, 2.0F, -3.0F, 4.0F), "<f4")), expected);
  EXPECT_EQ(values(npy_file("(2, 2)", packed(1, -3, 2, 4), "<i4", true)), expected);
  EXPECT_EQ(values(npy_file("(1, 1)", "\x01\x02", ">u2")), std::vector<double>{258});
  EXPECT_TRUE(fails_with("ends too soon", [&] { values(npy_file("(999999999, 999999999)", "")); }));
  EXPECT_TRUE(fails_with("neither", [&] { values(npy_file("(1, 1)", "pickle", "|O")); }));
}

std::string binary_ply(std::string_view count) {
  return fmt::format(
             "ply\r\nformat binary_little_endian 1.0\r\ncomment x\r\nelement vertex {}\r\n"
             "property uchar red\r\nproperty double z\r\nproperty float32 y\r\nproperty short x\r\n"
             "element face 0\r\nproperty list uchar int vertex_indices\r\nend_header\r\n",
             count) +
         packed('\n', 3.0, 2.0F, std::int16_t{-1});
}

TEST_F(FormatsTest, PlyPropertiesComeInAnyTypeAndOrder) {
  EXPECT_EQ(read_ply_points(dir.write("a.ply", binary_ply("1"))), (std::vector<Vec3d>{{-1, 2, 3}}));
  EXPECT_TRUE(fails_with("ends too soon", [&] {
    read_ply_points(dir.write("a.ply", binary_ply("1000000000000000")));
  }));
}

TEST_F(FormatsTest, DamagedArraysAndPointsLoadOrFailInOneLine) {
  const auto try_damaged = [&](const std::string& whole, auto read) {
    for (std::uint32_t trial = 0; trial < 300; ++trial) {
      Random random(5, trial);
      std::string file =
          whole.substr(0, trial % 3 == 0 ? 1 + random.below(whole.size()) : SIZE_MAX);
      file[random.below(file.size())] = static_cast<char>(random.below(256));
      EXPECT_TRUE(fails_with("damaged.bin", [&] {
        read(dir.write("damaged.bin", file));
        throw Error("damaged.bin still loads");
      }));
    }
  };
  try_damaged(npy_file("(1, 17)", llff_row(1)), read_any_npy);
  try_damaged(binary_ply("1"), read_ply_points);
}

}  // namespace
}  // namespace hashlight::testing
