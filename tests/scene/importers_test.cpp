// Other tools' camera files.
#include "scene/import/importers.h"

#include "camera/lens.h"
#include "core/file.h"
#include "exports.h"
#include "scene/sightings.h"

namespace hashlight::testing {
namespace {

class ExportTest : public ::testing::TestWithParam<Export> {
 protected:
  ExportTest() { format.write(dir); }

  const Export& format = GetParam();
  ScratchDir dir;
};

TEST_P(ExportTest, GivesTheCameraFromItsFolderAndFromItsFile) {
  for (const std::filesystem::path& path : {dir.path(), dir / format.files[0].first}) {
    const Scene scene = load_scene(path);
    ASSERT_EQ(scene.frames.size(), 1U);
    const Frame& frame = scene.frames[0];
    const Lens& lens = frame.camera.intrinsics.lens;
    EXPECT_TRUE(format.photo.ends_with(frame.image)) << frame.image;
    EXPECT_LT(pose_difference(frame.camera.pose, kAlongX), 1e-8);
    EXPECT_EQ(summary(frame), format.intrinsics);
    EXPECT_EQ((std::vector{lens.k1, lens.p1, lens.p2}), format.lens);
    EXPECT_EQ(scene.skipped.empty() ? "" : scene.skipped[0].image, format.unplaced);
    EXPECT_EQ(scene.points, std::vector<Vec3d>(format.points, {5, 2, 3}));
    EXPECT_EQ(frame.depth.depths.size(), format.depth.empty() ? 0U : 12U);
    EXPECT_EQ(frame.origin.depth_unit.value_or(0), format.depth.empty() ? 0 : 1e-3);
  }
}

TEST_P(ExportTest, DamageIsRefusedOrGivesSoundPoses) {
  std::mt19937 random(1);
  const std::string_view noise = "0-9.e\"[]{}<>,\n \xff";
  for (int trial = 0; trial < 150; ++trial) {
    auto [name, content] = format.files[0];
    const std::size_t at = random() % content.size();
    content.replace(at, trial % 5 == 0 ? content.size() : random() % 4, random() % 2,
                    noise[random() % noise.size()]);
    dir.write(name, content);
    try {
      for (const FrameDescription& frame : CameraSearch(dir / name).describe_scene().frames) {
        EXPECT_LT(length(frame.pose.position), 1e15);
        EXPECT_NEAR(length(frame.pose.rotation.z), 1, 2e-3);
      }
    } catch (const Error& error) {
      EXPECT_TRUE(std::string_view(error.what()).find(dir.path().string()) != std::string::npos)
          << error.what();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Formats, ExportTest, ::testing::ValuesIn(all_exports()),
                         ::testing::PrintToStringParamName());

using ImportersTest = SceneTest;

TEST_F(ImportersTest, UnsupportedCameraFilesAreNamed) {
  dir.write("scan.psx", "<document/>");
  EXPECT_TRUE(fails_with("scan.psx: is a Metashape project", [&] { open(); }));
  EXPECT_TRUE(fails_with("Export Cameras", [&] { open("scan.psx"); }));
}

TEST_F(ImportersTest, BrokenExportsAndDeepCamerasBesidePhotosAreNamed) {
  add_photos({"images/1.png"});
  dir.write("notes.json", "{}");
  EXPECT_EQ(describe_unread_cameras(dir.path()), "");
  for (const auto& [name, text] : {std::pair{"cameras.json", R"([{"id": 0, "img)"},
                                   {"scan.csv", ""},
                                   {"scan.csv", "#name,x,y"},
                                   {"poses.json", R"({"frames": [)"}}) {
    const auto file = dir.write(name, text);
    EXPECT_TRUE(describe_unread_cameras(dir.path()).starts_with(file.string())) << name;
    std::filesystem::remove(file);
  }
  dir.write("output/run/cameras.json", R"([{"img_name": "1"}])");
  EXPECT_TRUE(fails_with("output/run are not used", [&] { open(); }));
  // Nothing stands in the way of cameras one folder down.
  dir.write("cameras.json", "");
  dir.write("export/a.nvm", "NVM_V3");
  EXPECT_EQ(describe_unread_cameras(dir.path()), "");
}

TEST_F(ImportersTest, ListedPhotosAreFoundInAnyFolderBelowIfTheyAreUnique) {
  add_photos({"Fotos/p.png", "masks/p.png", "images/a/Q.png", "x/twice.png", "y/twice.png",
              "1/2/3/4/deep.png"});
  std::string table = "#name,x,y,alt,heading,pitch,roll,f,px,py\n";
  std::string images;
  for (const char* name : {"p.png", "q.jpg", "twice.png", "deep.png"}) {
    table += fmt::format("{},1,2,3,0,0,0,36,0,0\n", name);
    images += fmt::format("{} 1 0 0 0 0 0 0 1 {}\n\n", images.size() + 1, name);
  }
  dir.write("scan.csv", table);
  EXPECT_EQ(names(open()), (Names{"Fotos/p.png", "images/a/Q.png"}));
  dir.write("sparse/cameras.txt", "1 SIMPLE_PINHOLE 8 6 9 4 3\n");
  dir.write("sparse/images.txt", images);
  const Scene colmap = open();
  EXPECT_TRUE(has_note(colmap, "took the cameras from sparse"));
  EXPECT_EQ(names(colmap), (Names{"Fotos/p.png", "images/a/Q.png"}));
}

TEST_F(ImportersTest, ObservationsBetrayResizedPhotos) {
  const auto repeated = [](const char* pair) {
    std::string list = "60";
    for (int i = 0; i < 30; ++i) list += pair;
    return list + "\n";
  };
  const std::string centred = repeated(" 0 0 -7 5 0 0 6 -4");
  const std::string nvm = "NVM_V3\n1\na.png 9 1 0 0 0 1 2 3 0 0\n1\n5 2 3 0 0 0 ";
  dir.write("centred.nvm", nvm + centred);
  dir.write("corner.nvm", nvm + repeated(" 0 0 1 1 0 0 15 11"));
  dir.write("list.txt", "a.png");
  dir.write("bundle.out",
            "# Bundle file v0.3\n1 1\n9 0 0\n1 0 0\n0 1 0\n0 0 1\n0 0 0\n5 2 3\n0 0 0\n" + centred);
  for (const int width : {8, 16, 32}) {
    dir.write("a.png", plain_png(width, width * 3 / 4));
    for (const char* file : {"centred.nvm", "corner.nvm", "bundle.out"}) {
      const Scene scene = open(file);
      const std::string warning = scene.warnings.empty() ? "" : scene.warnings.front();
      EXPECT_EQ(warning.ends_with("--downscale if need be"), width == 8) << file;
      EXPECT_EQ(warning.ends_with("so use those copies"), width == 32) << file;
    }
  }
}

TEST_F(ImportersTest, TablesAreReadAsSpreadsheetsSaveThem) {
  for (const char* table :
       {"sep=;\nMy "
        "scan\n\nX;Y;Alt;#Name;Heading;Pitch;Roll;F;Px\nm;m;m\n1,5;2;3;a.png;0;0;0;36;0\n;;",
        "\tname\tx\ty\talt\theading\tpitch\troll\tf\tpx\n\ta.png\t1.5\t2\t3\t0\t0\t0\t36\t0"}) {
    dir.write("cameras.csv", table);
    const Scene scene = open();
    EXPECT_EQ(scene.frames.at(0).camera.pose.position, (Vec3d{1.5, 2, 3}));
    EXPECT_TRUE(scene.skipped.empty());
  }
}

TEST_F(ImportersTest, RealityScansRenamedColumnsMeanTheSame) {
  for (const char* header : {"#name,x,y,alt,yaw,pitch,roll,f_35mm,px_norm,py_norm",
                             "#name,x,y,z,heading,pitch,roll,f,px,py"}) {
    dir.write("cameras.csv", fmt::format("{}\na.png,1,2,3,90,90,0,40.5,0.125,-0.0625", header));
    const Scene scene = open();
    EXPECT_LT(pose_difference(scene.frames.at(0).camera.pose, kAlongX), 1e-8);
    EXPECT_EQ(summary(scene.frames[0]), "8x6 f 9 9 c 5 2.5");
  }
}

TEST_F(ImportersTest, LongitudesAndLatitudesAreNotTakenAsLengths) {
  dir.write("cameras.csv",
            "#name,x,y,alt,heading,pitch,roll,f,px,py\n"
            "a.png,8.5411,47.3769,450.2,0,0,0,36,0,0\na.png,8.5415,47.3771,451,0,0,0,36,0,0");
  EXPECT_TRUE(fails_with("seem to be degrees", [&] { open(); }));
}

TEST_F(ImportersTest, PhotosThatSeemResizedGetANoteIfNoSizeIsStated) {
  EXPECT_TRUE(has_note(load(R"("fl_x": 18, "cx": 8, "cy": 6)"), "if they were resized"));
  EXPECT_TRUE(has_note(load(R"("fl_x": 4.5, "cx": 2, "cy": 1.5)"), "if they were resized"));
  EXPECT_FALSE(has_note(load(R"("fl_x": 9, "cx": 7, "cy": 3)"), "if they were resized"));
}

TEST_F(ImportersTest, MissingPhotosAreNotBlamedOnACameraThatWasNotPlaced) {
  const Export metashape = all_exports()[0];
  dir.write(metashape.files[0].first, metashape.files[0].second);
  EXPECT_TRUE(fails_with("2 skipped, such as p: missing", [&] { open(); }));
}

TEST_F(ImportersTest, OversizedFilesAreRefused) {
  dir.write("a.nvm", "NVM_V3\n999999999\n");
  EXPECT_TRUE(fails_with("over 50000 frames", [&] { open("a.nvm"); }));
  const auto xml = dir.write("a.xml", "<document><chunk><sensors>");
  EXPECT_TRUE(fails_with("XML is damaged", [&] { open("a.xml"); }));
  std::filesystem::resize_file(xml, 300 << 20);
  EXPECT_TRUE(fails_with("over 256 MiB", [&] { open("a.xml"); }));
}

TEST_F(ImportersTest, NerfstudiosK4MultipliesTheEighthPower) {
  const Scene scene = load(R"("camera_model": "OPENCV", "w": 800, "h": 600, "fl_x": 700,
                              "k1": -0.1, "k2": 0.03, "k4": 0.6)");
  for (const float r : {0.1F, 0.3F, 0.5F, 0.7F}) {
    const double right = r * (1 - 0.1 * r * r + 0.03 * std::pow(r, 4) + 0.6 * std::pow(r, 8));
    EXPECT_NEAR(distort(scene.frames.at(0).camera.intrinsics.lens, {r, 0}).x, right, 0.1 / 700);
  }
}

TEST_F(ImportersTest, ScanNetPlusPlusHasBareNamesAndTestFrames) {
  add_photos(
      {"dslr/resized_images/1.png", "dslr/resized_images/2.png", "dslr/resized_anon_masks/1.png"});
  dir.write("dslr/nerfstudio/transforms.json",
            camera_file(fmt::format(R"({}, "test_frames": [{}])", kFocal, entry("2.png")),
                        {entry("1.png", R"("mask_path": "1.png",)")}));
  const Scene scene = open();
  EXPECT_EQ(names(scene), Names{"resized_images/1.png"});
  EXPECT_EQ(names(scene, Split::kTest), Names{"resized_images/2.png"});
  EXPECT_EQ(scene.frames.at(0).origin.mask, dir / "dslr/resized_anon_masks/1.png");
  EXPECT_TRUE(exists(scene.photo_folder / scene.frames[0].image));
}

TEST_F(ImportersTest, BlenderNerfsViewsWithoutPhotosGetOneNote) {
  dir.write("transforms_test.json", camera_file(kFocal, {entry("test/1"), entry("test/2")}));
  const Scene scene = load(kFocal);
  EXPECT_TRUE(scene.skipped.empty());
  EXPECT_TRUE(has_note(scene, "none of the 2 test views has a photo"));
  ASSERT_EQ(scene.views_to_render.size(), 2U);
  EXPECT_EQ(summary(scene.views_to_render[1]), summary(scene.frames.at(0)));
}

TEST_F(ImportersTest, NerfstudioMayBeToldNotToTurnTheScene) {
  EXPECT_FALSE(load(kFocal).keeps_orientation);
  EXPECT_TRUE(load(R"("fl_x": 9, "orientation_override": "none")").keeps_orientation);
}

TEST_F(ImportersTest, RealExportsGiveTheirCamerasAndPoints) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path samples = shared_dir() / "cases/samples";
  const auto counts = [](const std::filesystem::path& path) {
    const SceneDescription scene = CameraSearch(path).describe_scene();
    return fmt::format("{} {}", scene.frames.size(), scene.points.size());
  };
  EXPECT_EQ(counts(samples / "metashape"), "6 0");
  EXPECT_EQ(counts(samples / "nvm"), "11 196");
  EXPECT_EQ(counts(samples / "polycam"), "3 0");
  EXPECT_EQ(counts(samples / "splat-cameras"), "8 0");
  EXPECT_EQ(counts(samples / "meshroom"), "8 0");
  EXPECT_EQ(counts(samples / "opensfm"), "3 96");

  const auto copied = [&](const char* file) {
    const std::vector<std::uint8_t> bytes = read_file(samples / file);
    return dir.write(file, std::string(bytes.begin(), bytes.end()));
  };
  add_photos({"neus/image/0.png", "neus/image/1.png", "neus/image/2.png",
              "realitycapture-csv/frame_00001.png"});
  EXPECT_EQ(counts(copied("neus/cameras_sphere.npz")), "3 0");
  EXPECT_EQ(counts(copied("realitycapture-csv/registration.csv")), "1 0");
  dir.write("bundler/list.txt", "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n");
  EXPECT_EQ(counts(copied("bundler/bundle.out")), "9 106");
}

/// The mean distance, in pixels, between where a Bundler or NVM file observed its points and where
/// the imported cameras see the imported points. `to_pixel` takes an observation to our pixels.
template <typename ToPixel>
double reprojection_error(const std::filesystem::path& file, int lines_before_points, int width,
                          int height, ToPixel to_pixel) {
  const SceneDescription scene = CameraSearch(file).describe_scene();
  std::ifstream text(file);
  for (int line = 0; line < lines_before_points; ++line) text.ignore(1000, '\n');
  double sum = 0, count = 0;
  for (const Vec3d point : scene.points) {
    double unused = 0;
    int observations = 0;
    text >> unused >> unused >> unused >> unused >> unused >> unused >> observations;
    for (int i = 0; i < observations; ++i, ++count) {
      int camera = 0;
      Vec2 seen;
      text >> camera >> unused >> seen.x >> seen.y;
      // Cameras that were not placed are not among the frames.
      const auto named =
          std::ranges::find(scene.frames, std::to_string(camera), &FrameDescription::image);
      const FrameDescription& frame =
          named != scene.frames.end() ? *named : scene.frames.at(camera);
      const Vec2 pixel =
          project(fit_intrinsics(frame.intrinsics, width, height, 1), seen_from(frame.pose, point));
      sum += std::hypot(pixel.x - to_pixel(seen).x, pixel.y - to_pixel(seen).y);
    }
  }
  return sum / count;
}

TEST_F(ImportersTest, RealPointsReprojectOntoTheirObservations) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path samples = shared_dir() / "cases/samples";
  std::filesystem::copy(samples / "bundler/bundle.out", dir.path());
  dir.write("list.txt", "0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n");
  const auto from_middle = [](Vec2 seen) { return Vec2{320 + seen.x, 240 - seen.y}; };
  EXPECT_LT(reprojection_error(dir / "bundle.out", 57, 640, 480, from_middle), 0.35);
  EXPECT_LT(reprojection_error(samples / "nvm/model.nvm", 16, 2832, 2128, std::identity()), 0.7);

  // OpenSfM keeps no observations, but each point lies in at least two photos.
  const SceneDescription berlin = CameraSearch(samples / "opensfm").describe_scene();
  for (const Vec3d point : berlin.points) {
    EXPECT_GE(
        std::ranges::count_if(
            berlin.frames,
            [&](const FrameDescription& frame) {
              return in_view({fit_intrinsics(frame.intrinsics, 3264, 2448, 1), frame.pose}, point);
            }),
        2);
  }
}

}  // namespace
}  // namespace hashlight::testing
