// COLMAP's models: their files, their folders and their cameras.
#include <map>
#include <numbers>

#include "camera/lens.h"
#include "core/file.h"
#include "core/readers.h"
#include "math/random.h"
#include "scene/import/colmap_lenses.h"
#include "scene/sightings.h"
#include "scene_fixture.h"

namespace hashlight::testing {
namespace {

using U32 = std::uint32_t;
using U64 = std::uint64_t;

/// Both kinds of model have the same camera, and photos at (1, 2, 3) that look along x.
class ColmapTest : public SceneTest {
 protected:
  void write_text(const std::filesystem::path& folder, const Names& photos,
                  std::string_view observations = "1.5 2 -1 3 4e0 9\r\n") {
    dir.write(folder / "cameras.txt",
              "\xef\xbb\xbf# Cameras\r\n70 SIMPLE_RADIAL 8 6 10 4.5 3 0.1\r\n");
    std::string images = "# Images\r\n";
    for (const std::string& photo : photos) {
      images += fmt::format("{} 1 0 -1 0 3 -2 -1 70 {}\r\n{}", images.size(), photo, observations);
    }
    dir.write(folder / "images.txt", images);
    dir.write(folder / "points3D.txt", "9 7 2 3 255 0 0 0.5 1 1\r\n");
  }

  void write_binary(const std::filesystem::path& folder, const Names& photos) {
    dir.write(folder / "cameras.bin", packed(U64{1}, 70, 2, U64{8}, U64{6}, 10.0, 4.5, 3.0, 0.1));
    std::string images = packed(U64{photos.size()});
    for (const std::string& photo : photos) {
      images += packed(static_cast<U32>(images.size()), 1.0, 0.0, -1.0, 0.0, 3.0, -2.0, -1.0, 70);
      images += photo + packed('\0', U64{1}, 3.0, 4.0, U64{9});
    }
    dir.write(folder / "images.bin", images);
    dir.write(folder / "points3D.bin",
              packed(U64{1}, U64{9}, 7.0, 2.0, 3.0, 'r', 'g', 'b', 0.5, U64{1}, 1, 1));
  }
};

// Awkward input: COLMAP as text or binary; CRLF; empty observation lines; names with spaces; sparse
// ids; rigs.bin and frames.bin.
TEST_F(ColmapTest, TextAndBinaryGiveTheSameScene) {
  const Names photos{"my photo 2.png", "sub/1.png"};
  add_photos({"images/my photo 2.png", "images/sub/1.png"});
  write_binary("sparse/0", photos);
  dir.write("sparse/0/rigs.bin", packed(U64{1}, 1, 1, 0, 70));
  dir.write("sparse/0/frames.bin", packed(U64{0}));
  const Scene scene = open();
  EXPECT_EQ(names(scene), (Names{"images/my photo 2.png", "images/sub/1.png"}));
  EXPECT_EQ(summary(scene.frames.at(0)), "8x6 f 10 10 c 4.5 3");
  EXPECT_EQ(scene.frames[0].camera.intrinsics.lens.k1, 0.1F);
  const Pose along_x{{{0, 0, -1}, {0, -1, 0}, {-1, 0, 0}}, {1, 2, 3}};
  EXPECT_LT(pose_difference(scene.frames[0].camera.pose, along_x), 1e-12);
  EXPECT_EQ(scene.points, (std::vector<Vec3d>{{7, 2, 3}}));
  EXPECT_EQ(scene.notes, Names{});

  for (const char* observations : {"1.5 2 -1 3 4e0 9\r\n", "\r\n", ""}) {
    write_text("text", photos, observations);
    EXPECT_EQ(inspect_json(open("text")), inspect_json(scene));
    EXPECT_EQ(open("text").points, scene.points);
  }
}

TEST_F(ColmapTest, TheUsualLayoutsOpenFromAnyOfTheirParts) {
  int number = 0;
  for (const auto& [model, photo] : {std::pair{"sparse", "images/1.png"},
                                     {"sparse/0", "images_4/1.png"},
                                     {"colmap/sparse/0", "images/1.png"},
                                     {"colmap_text", "1.png"},
                                     {"distorted/sparse/0", "input/1.png"},
                                     {".", "images/1.png"}}) {
    const std::filesystem::path root = fmt::format("scene{}", ++number);
    write_binary(root / model, {"1.JPG"});
    add_photos({(root / photo).string()});
    for (const auto& part : {root, root / model, root / model / "images.bin"}) {
      EXPECT_TRUE(describes_cameras(dir / part)) << part;
      EXPECT_EQ(names(open(part)), Names{photo}) << part;
    }
  }
}

TEST_F(ColmapTest, AnUndistortedModelTakesItsOwnPhotos) {
  write_binary("dense/sparse", {"1.png"});
  add_photos({"images/1.png"});
  dir.write("dense/images/1.png", plain_png(16, 12));
  EXPECT_EQ(open().frames.at(0).photo.width, 16);
}

// Awkward input: several sub-models; few of the photos registered.
TEST_F(ColmapTest, TheLargestModelIsTakenAndLowCoverageIsNoted) {
  add_photos({"images/1.png", "images/2.png", "images/3.png", "images/4.png"});
  write_binary("sparse/0", {"1.png"});
  write_text("sparse/1", {"2.png", "3.png"});
  write_binary("sparse/2", {});
  const Scene scene = open();
  EXPECT_EQ(names(scene), (Names{"images/2.png", "images/3.png"}));
  EXPECT_TRUE(has_note(scene, "3 separate models"));
  EXPECT_TRUE(has_note(scene, "only 2 of 4 photos"));
  EXPECT_TRUE(fails_with("posed no photo", [&] { open("sparse/2"); }));
}

TEST_F(ColmapTest, ErrorsGiveTheFileAndThePlace) {
  const auto refused = [&](const char* file, const std::string& content, const char* message) {
    write_text("", {"a.png"});
    dir.write(file, content);
    return fails_with(message, [&] { open(); });
  };
  EXPECT_TRUE(refused("cameras.txt", "\n70 PINHOLE 8 6 1 2 3", "cameras.txt:2: PINHOLE takes 4"));
  EXPECT_TRUE(refused("cameras.txt", "70 MIRROR 8 6 1", "model MIRROR is unknown"));
  EXPECT_TRUE(refused("cameras.txt", "1 PINHOLE 8 6 1 2 3 4", "lacks camera 70"));
  EXPECT_TRUE(refused("cameras.txt", "", "cameras.txt: it lists no camera"));
  EXPECT_TRUE(refused("images.txt", "#\n1 0,5 0 0 0 1 2 3 70 a.png", "images.txt:2: \"0,5\""));
  EXPECT_TRUE(refused("images.txt", "1 1 0 0 0 1 2 3 70 b.png", "missing (tried images/b.png"));
  write_binary("", {"a.png"});
  EXPECT_TRUE(refused("images.bin", packed(U64{1} << 60), "images.bin: at byte 8"));
}

TEST_F(ColmapTest, DamagedModelsLoadOrFailInOneLine) {
  for (U32 trial = 0; trial < 300; ++trial) {
    Random random(9, trial);
    const std::string kind = trial % 2 == 0 ? "bin" : "txt";
    write_binary("bin", {"a.png"});
    write_text("txt", {"a.png"});
    const std::string name =
        fmt::format("{0}/{1}.{0}", kind, std::array{"cameras", "images", "points3D"}[trial % 3]);
    std::vector<std::uint8_t> bytes = read_file(dir / name);
    bytes[random.below(bytes.size())] = static_cast<std::uint8_t>(random.below(256));
    if (trial % 5 == 0) bytes.resize(random.below(bytes.size()));
    dir.write(name, std::string(bytes.begin(), bytes.end()));
    ASSERT_TRUE(fails_with(dir.path().string(), [&] {
      const Scene scene = open(kind);
      throw Error(std::isnormal(scene.framing.scale) ? scene.source.string() : name);
    })) << trial;
  }
}

/// COLMAP's definitions, from (x/z, y/z) to the image plane. `e` follows the principal point.
Vec3d colmap_distortion(std::string_view model, double u, double v, std::vector<double> e) {
  e.resize(12);
  Vec3d p{u, v, 0};
  const double r = length(p);
  if (model == "FOV") return p * (std::atan(2 * r * std::tan(e[0] / 2)) / (e[0] * r));
  if (model == "EUCM") return p / (e[0] * std::sqrt(e[1] * r * r + 1) + 1 - e[0]);
  if (model.ends_with("DIVISION")) return p * (2 / (1 + std::sqrt(1 - 4 * r * r * e[0])));
  if (model.ends_with("FISHEYE")) p = p * (std::atan(r) / r);

  const auto series = [&](std::initializer_list<int> indices) {
    double sum = 1;
    int power = 0;
    for (const int index : indices) sum += e[index] * std::pow(dot(p, p), ++power);
    return sum;
  };
  const auto tangential = [&](double p1, double p2) {
    return Vec3d{p2, p1, 0} * dot(p, p) + p * (2 * (p2 * p.x + p1 * p.y));
  };
  if (model == "OPENCV") return p * series({0, 1}) + tangential(e[2], e[3]);
  if (model == "FULL_OPENCV") {
    return p * series({0, 1, 4}) / series({5, 6, 7}) + tangential(e[2], e[3]);
  }
  if (model == "THIN_PRISM_FISHEYE") {
    return p * series({0, 1, 4, 5}) + tangential(e[2], e[3]) + Vec3d{e[6], e[7], 0} * dot(p, p);
  }
  if (model != "RAD_TAN_THIN_PRISM_FISHEYE") return p * series({0, 1, 2, 3});
  p = p * series({0, 1, 2, 3, 4, 5});
  return p + tangential(e[7], e[6]) +
         (Vec3d{e[8], e[10], 0} + Vec3d{e[9], e[11], 0} * dot(p, p)) * dot(p, p);
}

void expect_colmaps_projection(const ColmapLens& lens, Random& random) {
  const auto within = [&](double limit) { return (2 * random.uniform() - 1) * limit; };
  const bool one_focal = lens.name.starts_with("SIMPLE") || lens.name.starts_with("RADIAL");
  const double fy = one_focal ? 2500 : 2400;
  std::vector<double> values =
      one_focal ? std::vector{fy, 2010.0, 1490.0} : std::vector{2500.0, fy, 2010.0, 1490.0};
  std::vector<double> extra(lens.parameter_count() - values.size());
  for (double& value : extra) value = within(0.1);
  if (lens.name == "FOV") extra = {0.9 + extra[0]};
  if (lens.name == "EUCM") extra = {0.6 + extra[0], 1 + extra[1]};
  values.insert(values.end(), extra.begin(), extra.end());

  const Intrinsics camera = fit_intrinsics(lens.intrinsics(4000, 3000, values), 4000, 3000, 1);
  const Vec3d ray{within(0.7), within(0.5), 1};
  const Vec3d expected = colmap_distortion(lens.name, ray.x, ray.y, extra);
  const Vec2 pixel = project(camera, (ray * Vec3d{1, -1, -1}).as<float>());
  EXPECT_LT(std::hypot(pixel.x - 2500 * expected.x - 2010, pixel.y - fy * expected.y - 1490), 0.01)
      << lens.name;
}

TEST(ColmapLenses, ProjectAsColmapDefinesThem) {
  for (const ColmapLens& lens : colmap_lenses()) {
    if (lens.name == "EQUIRECTANGULAR") continue;
    Random random(2, 0);
    for (int trial = 0; trial < 50; ++trial) expect_colmaps_projection(lens, random);
  }
  const StatedIntrinsics sphere = colmap_lenses()[17].intrinsics(400, 200, {});
  const Vec2 up_and_right = project(fit_intrinsics(sphere, 400, 200, 1), {1, 1, 0});
  EXPECT_LT(std::hypot(up_and_right.x - 300, up_and_right.y - 50), 1e-3);
}

TEST(ColmapLenses, AUnifiedLensOfHalfASphereConverts) {
  const std::vector<double> values{460, 460, 752, 752, 0.62, 1.05};
  const Intrinsics camera =
      fit_intrinsics(find_colmap_lens("EUCM")->intrinsics(1504, 1504, values), 1504, 1504, 1);
  EXPECT_NEAR(project(camera, {1, 0, 0}).x, 752 + 460 / (0.62 * std::sqrt(1.05)), 0.01);
}

/// For each point's id, where the photos saw it.
std::multimap<U64, std::pair<std::string, Vec3d>> read_observations(BinaryReader in) {
  std::multimap<U64, std::pair<std::string, Vec3d>> observations;
  for (auto images = in.read<U64>(); images > 0; --images) {
    in.skip(64);
    const std::string name = "images/" + in.text_until('\0');
    for (auto left = in.read<U64>(); left > 0; --left) {
      const Vec3d pixel{in.read<double>(), in.read<double>(), 0};
      observations.emplace(in.read<U64>(), std::pair(name, pixel));
    }
  }
  return observations;
}

TEST(SharedScenes, CansPointsReprojectWithTheErrorThatColmapRecords) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path model = shared_dir() / "scenes/can/sparse/0";
  const Scene scene = load_scene(model);
  const auto observations = read_observations(BinaryReader(model / "images.bin"));
  BinaryReader in(model / "points3D.bin");
  ASSERT_EQ(in.read<U64>(), scene.points.size());
  Vec3d sums;  // Ours, COLMAP's, and the difference.
  for (const Vec3d point : scene.points) {
    const auto [first, last] = observations.equal_range(in.read<U64>());
    in.skip(27);
    const auto recorded = in.read<double>();
    in.skip(8 * in.read<U64>());
    double error = 0;
    for (auto seen = first; seen != last; ++seen) {
      const auto& [image, observed] = seen->second;
      const Camera& camera = std::ranges::find(scene.frames, image, &Frame::image)->camera;
      const Vec2 pixel = project(camera.intrinsics, seen_from(camera.pose, point));
      error += std::hypot(pixel.x - observed.x, pixel.y - observed.y);
    }
    error /= static_cast<double>(std::distance(first, last));
    sums += Vec3d{error, recorded, std::abs(error - recorded)};
  }
  const Vec3d means = sums / static_cast<double>(scene.points.size());
  RecordProperty("pixels",
                 fmt::format("{:.5f} against {:.5f}, apart by {:.1e}", means.x, means.y, means.z));
  EXPECT_LT(means.z, 1e-3);
}

}  // namespace
}  // namespace hashlight::testing
