// These stand a script in for COLMAP, to see what it is asked and to make it fail.
#include <fmt/format.h>
#include <sqlite3.h>

#include "core/file.h"
#include "geotagged_jpeg.h"
#include "hashlight/capture.h"
#include "support/encode.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/photo_files.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

/// A newer version, built with CUDA, on a computer without a GPU. Its first model has one photo,
/// and its second all but the first. It keeps the pictures that it is given in `seen`. Files beside
/// it change what it does:
/// - `nothing` makes it place no photo, and `crash` makes the mapper crash.
/// - `lens` is the camera that it refines to, and `version` replaces its version.
/// - `gpu` makes it report success on the GPU.
/// - COMMAND`.db` is the database that a command leaves.
constexpr std::string_view kStandIn = R"script(#!/bin/sh
here=$(dirname "$0")
if [ "$2" = --help ]; then
  echo "$$] COLMAP $(cat "$here/version" 2>/dev/null || echo 3.13) (Commit 0 with CUDA)"
  printf -- '--%s arg\n' image_path FeatureExtraction.use_gpu FeatureMatching.use_gpu \
    Mapper.ba_global_frames_ratio ImageReader.single_camera Mapper.ba_refine_extra_params \
    input_path FeatureExtraction.max_image_size
  exit
fi
echo "$*" >>"$here/calls"
case "$*" in *"use_gpu 1"*) [ -e "$here/gpu" ] || { echo "no CUDA device"; exit 1; } ;; esac
[ -e "$here/$1.db" ] && cp "$here/$1.db" database.db
[ "$1 $2" = "feature_extractor --image_path" ] && cp -RP "$3/." "$here/seen"
if [ "$1" = bundle_adjuster ] && [ -e "$here/lens" ]; then
  cp sparse/0/images.txt refined && cp "$here/lens" refined/cameras.txt
fi
[ "$1" = mapper ] || exit 0
[ -e "$here/crash" ] && { printf 'Check failed: x\n    @ 0x7f (unknown)\n'; exit 134; }
[ -e "$here/nothing" ] && { echo "Failed to create sparse model"; exit 1; }
model() {
  mkdir "models/$1"
  echo "1 SIMPLE_PINHOLE 16 8 20 8 4" >"models/$1/cameras.txt"
  awk '{ print NR, "1 0 0 0", NR / 9, "0 4 1", $0; print "" }' >"models/$1/images.txt"
}
ls images | head -n 1 | model 0
ls images | tail -n +2 | model 1
)script";

class OpenPhotos : public ::testing::Test {
 protected:
  OpenPhotos() {
    fs::permissions(dir.write("bin/colmap", kStandIn), fs::perms::owner_all);
    for (const char* name : {"a1.png", "a2 'b' $c.png", "-a3:%d.png", "a10.png"}) {
      dir.write(photos / name, plain_png(16, 8));
    }
  }

  Scene open() const { return open_scene(photos, options, {.cache = dir / "cache"}); }

  /// How often COLMAP has been given `text`.
  int calls(std::string_view text) const {
    std::ifstream log(dir / "bin/calls");
    int count = 0;
    for (std::string line; std::getline(log, line);) count += line.find(text) != std::string::npos;
    return count;
  }

  /// Makes `command` leave a database with one row in `table`.
  void give_result(const std::string& command, const char* table) const {
    sqlite3* database = nullptr;
    sqlite3_open((dir / "bin" / (command + ".db")).c_str(), &database);
    const std::string sql = fmt::format("CREATE TABLE {} AS SELECT 1", table);
    EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(database);
  }

  void cancel_at_the_mapper() {
    options.progress = [](std::string_view stage, double /*share*/) {
      if (stage == "placing cameras") throw Error("stop");
    };
    EXPECT_TRUE(fails_with("stop", [&] { open(); }));
    options.progress = {};
  }

  ScratchDir dir;
  fs::path photos = dir / "-my \"photos\": 100%";
  ScopedPath path{(dir / "bin:").string() + std::getenv("PATH")};
  SceneOptions options;
};

TEST_F(OpenPhotos, InAnyFormatKeepTheirAlphaAndTheirMasks) {
  dir.write(photos / "b.webp", encode_webp(16, std::vector<std::uint8_t>(16 * 8 * 4, 128)));
  dir.write(photos / "c.tif", encode_tiff(16, std::vector(16 * 8 * 3, 0.5F), {.bits = 16}));
  const fs::path mask = dir.write(photos / "c_mask.png", plain_png(16, 8));
  const Scene scene = open();
  ASSERT_EQ(scene.frames.size(), 5U);
  EXPECT_TRUE(scene.frames[3].photo.has_alpha);
  EXPECT_EQ(scene.frames[4].image, "c.tif");
  EXPECT_TRUE(equivalent(scene.frames[4].origin.mask, mask));
}

TEST_F(OpenPhotos, TheLargestModelGetsTheUsersNames) {
  dir.write(photos / "a5.jpg", "\xff\xd8 cut short");
  const Scene scene = open();
  EXPECT_EQ(scene.source, photos);
  ASSERT_EQ(scene.frames.size(), 3);
  EXPECT_EQ(scene.frames[1].image, "a2 'b' $c.png");
  EXPECT_EQ(scene.frames[2].image, "a10.png");
  ASSERT_EQ(scene.skipped.size(), 2);
  EXPECT_EQ(scene.skipped[0].image, "-a3:%d.png");
  EXPECT_TRUE(scene.skipped[1].reason.starts_with("undecodable"));
  EXPECT_TRUE(scene.notes.at(0).starts_with("COLMAP placed 3 of 4 pictures"));
  EXPECT_EQ(std::distance(fs::directory_iterator(photos), {}), 5);
}

TEST_F(OpenPhotos, NewerOptionNamesAreUsedAndAFailingGpuIsGivenUp) {
  open();
  EXPECT_EQ(calls("--FeatureExtraction.use_gpu 1"), 1);
  EXPECT_EQ(calls("--FeatureExtraction.use_gpu 0"), 1);
  EXPECT_EQ(calls("--FeatureMatching.use_gpu 1"), 0);
  EXPECT_EQ(calls("--Mapper.ba_global_frames_ratio"), 1);
  EXPECT_EQ(calls("--Sift"), 0);
}

TEST_F(OpenPhotos, AGpuThatWorksIsKept) {
  dir.write("bin/gpu", "");
  give_result("feature_extractor", "descriptors");
  open();
  EXPECT_EQ(calls("Extraction.use_gpu 1"), 1);
  EXPECT_EQ(calls("Extraction.use_gpu 0"), 0);
}

TEST_F(OpenPhotos, AGpuThatReportsSuccessWithoutWorkingIsGivenUp) {
  dir.write("bin/gpu", "");
  open();
  EXPECT_EQ(calls("Extraction.use_gpu 0"), 1);
}

TEST_F(OpenPhotos, ColmapGetsPlain8BitFilesAndTheSceneKeepsAll16Bits) {
  const std::vector<int> grey(std::size_t{16} * 8, 0x8040);
  dir.write(photos / "b.png", encode_png(16, grey, {.channels = 1, .bits = 16}));
  EXPECT_NEAR(open().frames.at(3).photo.at(0, 0).rgb.x, 0x8040 / 65535.0, 1e-5);
  EXPECT_FALSE(fs::is_symlink(dir / "bin/seen/000001.png"));
  EXPECT_EQ(read_file(dir / "bin/seen/000001.png"), read_file(photos / "a1.png"));
  EXPECT_NEAR(load_photo(dir / "bin/seen/000004.png").at(0, 0).rgb.x, 0x80 / 255.0, 1e-5);
  EXPECT_EQ(fs::hard_link_count(photos / "a1.png"), 1);
}

TEST_F(OpenPhotos, AFailedRunNamesItsCauseAndLeavesNoStageToTheNext) {
  dir.write("bin/crash", "");
  EXPECT_TRUE(fails_with("Check failed: x; see /", [&] { open(); }));
  fs::rename(dir / "bin/crash", dir / "bin/nothing");
  EXPECT_TRUE(fails_with("it compared none of them", [&] { open(); }));
  give_result("matches_importer", "matches");
  EXPECT_TRUE(fails_with("capture a still, textured subject", [&] { open(); }));
  EXPECT_TRUE(fails_with("/colmap.log", [&] { open(); }));
  EXPECT_EQ(calls("Extraction.use_gpu 0"), 4);
  EXPECT_EQ(calls("matches_importer"), 4);
}

TEST_F(OpenPhotos, AnotherVersionRedoesOnlyAnUnfinishedCapture) {
  cancel_at_the_mapper();
  dir.write("bin/version", "3.8");
  open();
  EXPECT_EQ(calls("Extraction.use_gpu 0"), 2);
  const ScopedPath without_colmap(photos);
  EXPECT_EQ(open().frames.size(), 3);
}

TEST_F(OpenPhotos, FinishedStagesAreKeptUntilAPhotoChanges) {
  cancel_at_the_mapper();
  open();
  open();
  EXPECT_EQ(calls("Extraction.use_gpu 0"), 1);
  EXPECT_EQ(calls("matches_importer"), 1);
  EXPECT_EQ(calls("mapper"), 1);

  const fs::path changed = photos / "a1.png";
  fs::last_write_time(changed, fs::last_write_time(changed) - std::chrono::hours(1));
  open();
  EXPECT_EQ(calls("Extraction.use_gpu 0"), 2);
  EXPECT_EQ(read_file(changed).size(), plain_png(16, 8).size());
}

TEST_F(OpenPhotos, PhotosAreTurnedUprightOnce) {
  // Bright at the start of the first stored row.
  const auto jpeg = [](int width, int orientation) {
    std::vector<std::uint8_t> grey(std::size_t{16} * 8);
    for (int i = 0; i < 16; ++i) grey[i / 4 * width + i % 4] = 255;
    return encode_jpeg(width, grey, {.channels = 1, .exif_orientation = orientation});
  };
  dir.write(photos / "b1.jpg", jpeg(8, 6));
  dir.write(photos / "b2.jpg", jpeg(16, 3));
  const Scene scene = open();
  ASSERT_EQ(scene.frames.size(), 5);
  EXPECT_GT(scene.frames[3].photo.at(14, 1).rgb.x, 0.8);
  EXPECT_GT(scene.frames[4].photo.at(14, 6).rgb.x, 0.8);
  for (const std::string& note : scene.notes) EXPECT_EQ(note.find("EXIF"), std::string::npos);
}

TEST_F(OpenPhotos, PhotosOfOneSizeShareACamera) {
  for (int i = 0; i < 3; ++i) dir.write(photos / fmt::format("b{}.png", i), plain_png(32, 16));
  dir.write(photos / "c.png", plain_png(48, 24));
  open();
  EXPECT_EQ(
      calls(
          "single_camera 1 --FeatureExtraction.max_image_size 1000 --FeatureExtraction.use_gpu 0"),
      2);
  EXPECT_EQ(
      calls(
          "single_camera 0 --FeatureExtraction.max_image_size 1000 --FeatureExtraction.use_gpu 0"),
      1);
}

TEST_F(OpenPhotos, WhenNeighboursPlaceTooFewMoreAreComparedBeforeGivingUp) {
  for (int i = 0; i < 14; ++i) dir.write(photos / fmt::format("b{}.png", i), plain_png(16, 8));
  dir.write("bin/nothing", "");
  EXPECT_TRUE(fails_with("100%: COLMAP found no cameras for its 18", [&] { open(); }));
  EXPECT_EQ(calls("ba_refine_extra_params 0"), 2);
  EXPECT_EQ(calls("ba_refine_extra_params 1"), 1);
}

TEST_F(OpenPhotos, AModelThatLacksAFewPhotosIsContinued) {
  for (int i = 0; i < 30; ++i) dir.write(photos / fmt::format("b{}.png", i), plain_png(16, 8));
  open();
  EXPECT_EQ(calls("mapper"), 2);
  EXPECT_EQ(calls("mapper --input_path sparse/0"), 1);
}

TEST_F(OpenPhotos, LargePhotosAreSearchedMoreFinelyIfTooFewArePlaced) {
  dir.write(photos / "b.png", plain_png(1200, 8));
  EXPECT_EQ(open().frames.size(), 4);
  EXPECT_GT(calls("max_image_size 1000"), 0);
  EXPECT_GT(calls("max_image_size 2000"), 0);
}

TEST_F(OpenPhotos, GpsGivesMetresAndGravityAlsoWhenOpenedAgain) {
  fs::remove_all(photos);
  for (int i = 0; i < 6; ++i) {  // The stand-in's cameras are in a row along their own left.
    dir.write(photos / fmt::format("{}.jpg", i), geotagged_jpeg({-60, -70 - i * 1e-4, -20}));
  }
  for (int run = 0; run < 2; ++run) {
    const Scene scene = open();
    const Pose &first = scene.frames.at(0).camera.pose, &next = scene.frames.at(1).camera.pose;
    EXPECT_LT(length(next.position - first.position - Vec3d{-5.58, 0, 0}), 0.01);
    EXPECT_LT(length(first.rotation.y - Vec3d{0, 0, 1}), 1e-3);
    EXPECT_EQ(scene.framing.up.z, 1);
    EXPECT_NE(scene.notes.back().find("altitude -20.00 m"), std::string::npos);
  }
}

TEST_F(OpenPhotos, ARefinedLensIsTakenUnlessItIsWild) {
  dir.write("bin/lens", "1 RADIAL 16 8 20 8 4 0.25 -3");
  EXPECT_EQ(open().frames[0].camera.intrinsics.lens.k1, 0);
  fs::remove_all(dir / "cache");
  dir.write("bin/lens", "1 RADIAL 16 8 20 8 4 0.25 -0.1");
  EXPECT_EQ(open().frames[0].camera.intrinsics.lens.k1, 0.25);
}

TEST_F(OpenPhotos, ColmapIsNamedIfMissingAndNotNeededForACameraFile) {
  const ScopedPath empty(photos);
  EXPECT_TRUE(fails_with("sudo apt install colmap", [&] { open(); }));
  EXPECT_EQ(open_scene(demo_dir(), {.downscale = 16}).frames.size(), 54);
}

TEST_F(OpenPhotos, AskingForTheVersionCanBeCancelled) {
  dir.write("bin/colmap", "#!/bin/sh\nsleep 5\ntouch \"$0.ended\"\n");
  options.progress = [](std::string_view /*stage*/, double /*share*/) { throw Error("stop"); };
  EXPECT_TRUE(fails_with("stop", [&] { open(); }));
  EXPECT_FALSE(fs::exists(dir / "bin/colmap.ended"));
}

}  // namespace
}  // namespace hashlight::testing
