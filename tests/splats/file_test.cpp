#include <gtest/gtest.h>

#include <cstring>
#include <sstream>

#include "core/file.h"
#include "hashlight/training_record.h"
#include "splats/formats/compression.h"
#include "splats/formats/formats.h"
#include "splats/random_splats.h"
#include "splats/transform.h"
#include "support/engine_contract.h"

namespace hashlight::testing {
namespace {

using namespace splats;

class SplatFile : public ::testing::Test {
 protected:
  std::string written(const char* name) {
    model.save(dir / name);
    const std::vector<std::uint8_t> bytes = read_file(dir / name);
    return {bytes.begin(), bytes.end()};
  }
  bool is_refused(std::string_view cause, const char* name, std::string_view content) {
    return fails_with(cause, [&] { SplatModel(dir.write(name, content), {}); });
  }

  ScratchDir dir;
  const SplatCloud cloud = random_splats(60, 8);
  SplatModel model{cloud, {}};
  const Camera camera = camera_on_cube(48, 36);
};

std::string replaced(std::string text, std::string_view old_part, std::string_view new_part) {
  return text.replace(text.find(old_part), old_part.size(), new_part);
}

TEST_F(SplatFile, TurnedSplatsLookTheSameToATurnedCamera) {
  const Similarity move{turn_about(normalize(Vec3d{1, 2, 3}), 1.1), 2.5, {1, -2, 3}};
  SplatCloud moved = cloud;
  transform(moved, move);
  Camera follower = camera;
  follower.pose = {move.rotation * camera.pose.rotation,
                   move.rotation * camera.pose.position * move.scale + move.shift};
  EXPECT_LT(largest_difference(SplatModel(moved, {}).render(follower), model.render(camera)), 0.01);
}

TEST_F(SplatFile, EachFormatComesBackInTheDatasetsFrame) {
  for (const auto& [name, tolerance] :
       {std::pair{"a.ply", 0.006}, {"a.glb", 0.006}, {"a.spz", 0.25}}) {
    model.save(dir / name);
    std::filesystem::rename(dir / name, dir / "renamed");
    SplatModel again(dir / "renamed", {});
    EXPECT_EQ(again.count(), 60);
    EXPECT_LT(largest_difference(again.render(camera), model.render(camera)), tolerance) << name;
    EXPECT_EQ(again.home_view().pose.position, model.home_view().pose.position);
    EXPECT_TRUE(again.take_warnings().empty());
  }
  SplatModel plain(random_splats(60, 8, 0.3F, 0), {});
  plain.save(dir / "a.splat", SplatFrame::kDataset);
  EXPECT_EQ(std::filesystem::file_size(dir / "a.splat"), 60 * 32);
  EXPECT_LT(
      largest_difference(SplatModel(dir / "a.splat", {}).render(camera), plain.render(camera)),
      0.05);
}

TEST_F(SplatFile, UpIsWhereEachFormatHasIt) {
  SplatModel above(SplatCloud{{{{.position = {0, 0, 2}}}}}, {});
  for (const auto& [format, y] : {std::pair{&kPlyFormat, -2.0F},
                                  {&kSplatFormat, -2.0F},
                                  {&kSpzFormat, 2.0F},
                                  {&kGlbFormat, 2.0F}}) {
    const auto file = dir / (std::string("a") + format->extension);
    above.save(file);
    EXPECT_LT(length(format->read(file).cloud.splats[0].shape.position - Vec3{0, y, 0}), 1e-3);
    above.save(file, SplatFrame::kDataset);
    EXPECT_EQ(format->read(file).cloud.splats[0].shape.position, (Vec3{0, 0, 2}));
  }
}

TEST_F(SplatFile, PlyHasTheUsualRows) {
  model.save(dir / "a.ply", SplatFrame::kDataset);
  const std::vector<std::uint8_t> bytes = read_file(dir / "a.ply");
  float row[62];
  std::memcpy(row, &bytes[bytes.size() - sizeof row], sizeof row);
  const auto& [shape, colors] = cloud.splats.back();
  EXPECT_EQ(row[2], shape.position.z);
  EXPECT_EQ(row[7], colors.harmonics[0].y);
  EXPECT_EQ(row[9 + 15 + 2], colors.harmonics[3].y);
  EXPECT_EQ(row[54], shape.opacity_logit);
  EXPECT_EQ(row[55], shape.log_scale.x);
  EXPECT_EQ(row[58], shape.rotation.w);
}

TEST_F(SplatFile, OtherProgramsPlyMayBeTextInAnyOrderWithStrays) {
  std::string text =
      "ply\r\nformat ascii 1.0\r\ncomment SplatRenderMode: mip\r\nelement vertex 3\r\n";
  for (const char* name : {"rot_0", "rot_1", "rot_2", "rot_3", "red", "x", "y", "z", "scale_0",
                           "scale_1", "scale_2", "opacity", "f_dc_0", "f_dc_1", "f_dc_2"}) {
    text += std::string("property double ") + name + "\r\n";
  }
  text +=
      "end_header\r\n1 0 0 0 9 1 2 3 -1 -1 -inf inf 0 0 0\r\n1 0 0 0 9 nan 2 3 -1 -1 -1 0 0 0 0\r\n"
      "2 0 0 0 9 4 5 6 -1 -1 -1 0 0 0 0\r\n";
  SplatModel opened(dir.write("a.ply", text), {});
  ASSERT_EQ(opened.count(), 2);
  EXPECT_EQ(opened.cloud().splats[1].shape.position, (Vec3{4, 5, 6}));
  EXPECT_EQ(opened.framing().up, (Vec3d{0, -1, 0}));
  EXPECT_FALSE(opened.training_record().is_complete());
  EXPECT_EQ(opened.take_warnings().size(), 2U);
}

TEST_F(SplatFile, SpzVersion4HasTheSameArraysInZstandard) {
  model.save(dir / "a.spz", SplatFrame::kDataset);
  const std::vector<std::uint8_t> plain = read_gzip(read_file(dir / "a.spz"), 1 << 20).bytes;
  std::string file(plain.begin(), plain.begin() + 16);
  file.resize(32 + 6 * 16);
  file[4] = 4;
  file[15] = 6;
  file[16] = 32;
  auto next = plain.begin() + 16;
  for (const int size : {9, 1, 3, 3, 4, 45}) {
    // A frame of one block that is stored as it is.
    const int block = 60 * size * 8 + 1;
    file += {'\x28',
             '\xb5',
             '\x2f',
             '\xfd',
             0,
             0x20,
             static_cast<char>(block),
             static_cast<char>(block >> 8),
             0};
    file.append(next, next + block / 8);
    next += block / 8;
  }
  EXPECT_EQ(largest_difference(SplatModel(dir.write("b.spz", file), {}).render(camera),
                               SplatModel(dir / "a.spz", {}).render(camera)),
            0);
  EXPECT_TRUE(is_refused("cut short", "b.spz", file.substr(0, file.size() - 1)));
}

TEST_F(SplatFile, GltfNodesMoveTheirSplats) {
  model.save(dir / "a.glb", SplatFrame::kDataset);
  const std::vector<std::uint8_t> bytes = read_file(dir / "a.glb");
  // The node takes the room of the generator's name, so that no length changes.
  const std::string moved =
      replaced(replaced({bytes.begin(), bytes.end()}, R"("generator":"Hashlight",)", "    "),
               R"({"mesh":0})", R"({"mesh":0,"scale":[2,2,2]    })");
  EXPECT_EQ(SplatModel(dir.write("b.glb", moved), {}).cloud().splats[5].shape.position,
            cloud.splats[5].shape.position * 2);
  EXPECT_TRUE(is_refused("stretches", "c.glb", replaced(moved, "[2,2,2]", "[2,3,2]")));
}

TEST_F(SplatFile, CompressedPlyIsRead) {
  const std::string file = compressed_ply();
  const auto [shape, colors] = SplatModel(dir.write("a.ply", file), {}).cloud().splats.at(0);
  EXPECT_LT(length(shape.position - Vec3{1, 2, 3}), 0.01);
  EXPECT_LT(length(shape.log_scale + 3), 0.01);
  EXPECT_NEAR(opacity_of(shape.opacity_logit), 0.8, 0.01);
  EXPECT_NEAR(shape.rotation.w, 0.6, 0.01);
  EXPECT_LT(length(shape.rotation.xyz - Vec3{0, 0.8F, 0}), 0.01);
  EXPECT_LT(length(base_color_of(colors.harmonics[0]) - Vec3{1, 0.5F, 0}), 0.01);
  EXPECT_LT(length(colors.harmonics[1] - Vec3{0, 0.5F, 0}), 0.03);
  EXPECT_TRUE(is_refused("a.ply", "a.ply", file.substr(0, file.size() - 1)));
  EXPECT_TRUE(is_refused("unknown layout", "a.ply", replaced(file, "chunk 1", "chunk 4000000000")));
}

TEST_F(SplatFile, DamagedAndOversizedFilesAreRefused) {
  for (const char* name : {"a.ply", "a.splat", "a.spz", "a.glb"}) {
    const std::string whole = written(name);
    EXPECT_TRUE(is_refused(name, name, whole.substr(0, whole.size() - 9))) << name;
  }
  const std::string ply = written("a.ply");
  EXPECT_TRUE(is_refused("a.ply", "a.ply", replaced(ply, "vertex 60", "vertex 4000000000")));
  EXPECT_TRUE(is_refused("\"scale_1\"", "a.ply", replaced(ply, "scale_1", "other")));
  EXPECT_TRUE(is_refused("no Gaussian splats", "a.ply", replaced(ply, "rot_0", "other")));
  EXPECT_TRUE(is_refused("version 5", "a.spz", std::string("NGSP\5\0\0\0\1\0\0\0\0\0\0\0", 16)));
  std::ostringstream huge;
  write_gzip({{'N', 'G', 'S', 'P', 3, 0, 0, 0, 255, 255, 255, 255, 3, 12, 0, 0}}, "", huge);
  EXPECT_TRUE(is_refused("thin it out", "a.spz", huge.str()));
  EXPECT_TRUE(fails_with(".spz", [&] { model.save(dir / "a.obj"); }));
}

TEST_F(SplatFile, RandomDamageEndsInARefusalOrAFinitePicture) {
  int opened = 0;
  for (const char* name : {"a.ply", "a.splat", "a.spz", "a.glb"}) {
    const std::string whole = written(name);
    for (std::uint32_t seed = 0; seed < 100; ++seed) {
      Random random(seed, 0);
      std::string damaged = whole;
      for (int i = 0; i < 3; ++i)
        damaged[random.below(whole.size())] = static_cast<char>(random.bits());
      try {
        SplatModel again(dir.write(name, damaged), {.backend = BackendChoice::kCpu});
        for (const Rgba& pixel : again.render(camera).pixels) {
          ASSERT_TRUE(std::isfinite(pixel.rgb.x + pixel.rgb.y + pixel.rgb.z + pixel.alpha));
        }
        ++opened;
      } catch (const Error& error) {
        EXPECT_NE(std::string_view(error.what()).find(name), std::string_view::npos)
            << error.what();
      }
    }
  }
  EXPECT_GT(opened, 100);
}

}  // namespace
}  // namespace hashlight::testing
