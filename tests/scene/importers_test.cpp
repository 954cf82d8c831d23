// Other tools' camera files. Each states the same camera in its own way.
#include "scene/import/importers.h"
#include "camera/lens.h"
#include "core/file.h"
#include "scene_fixture.h"

namespace hashlight::testing {
namespace {

/// At (1, 2, 3), looking along x with z up. By rows, in OpenCV's axes, its rotation to the world
/// is 0 0 1, -1 0 0, 0 -1 0. The translation from the world is (2, 3, -1).
constexpr Pose kAlongX{{{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}}, {1, 2, 3}};
constexpr const char* kAlongXRows = "0 0 1 1\n-1 0 0 2\n0 -1 0 3\n0 0 0 1\n";

/// A zip of one file, stored without compression.
std::string zip_of(const std::string& name, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const char byte : data) {
    crc ^= static_cast<std::uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ (0xedb88320U * (crc & 1));
  }
  const auto size = [](const std::string& text) { return static_cast<std::uint32_t>(text.size()); };
  const std::uint16_t version = 20, none = 0, one = 1;
  const std::string facts = packed(version, 0U, 0U, ~crc, size(data), size(data), size(name));
  const std::string body = "PK\3\4" + facts + name + data;
  const std::string index = "PK\1\2" + packed(version) + facts + packed(none, 0U, 0U, 0U) + name;
  return body + index + "PK\5\6" + packed(0U, one, one, size(index), size(body), none);
}

struct Export {
  std::string name, photo;
  std::vector<std::pair<std::string, std::string>> files;  ///< The camera file comes first.
  std::string intrinsics = "8x6 f 9 9 c 4 3";
  std::vector<float> lens = {0, 0, 0};  ///< k1, p1 and p2.
  std::string unplaced;
  std::size_t points = 0;
  std::string depth;
};

void PrintTo(const Export& format, std::ostream* out) { *out << format.name; }

std::vector<Export> all_exports() {
  const std::string shifted = "8x6 f 9 9 c 5 2.5";
  const std::string matrix = "9 0 5\n0 9 2.5\n0 0 1\n";
  return {
      {.name = "Metashape",
       .photo = "images/p.png",
       .files = {{"any.xml", R"(<document><chunk><sensors><sensor id="0" type="frame">
          <resolution width="16" height="12"/><calibration class="initial"><f>1</f></calibration>
          <calibration class="adjusted"><f>18</f><b1>2</b1><cx>2</cx><cy>-1</cy><k1>0.1</k1>
          <p1>0.02</p1><p2>0.01</p2></calibration></sensor></sensors>
          <cameras><group><camera sensor_id="0" label="p">
          <transform>-1 0 0 1 0 0 -1 0 0 -1 0 1 0 0 0 1</transform></camera></group>
          <camera sensor_id="0" label="lost"/></cameras>
          <transform><rotation>0 -1 0 1 0 0 0 0 1</rotation><translation>1 0 1</translation>
          <scale>2</scale></transform></chunk></document>)"}},
       .intrinsics = "8x6 f 10 9 c 5 2.5",
       .lens = {0.1F, 0.01F, 0.02F},
       .unplaced = "lost"},
      {.name = "RealityCaptureCsv",
       .photo = "p, 1.png",
       .files = {{"any.csv",
                  "\xef\xbb\xbf#name,x,y,alt,heading,pitch,roll,f,px,py,k1,k2,t1,t2\r\n"
                  "\"p, 1.png\",1,2,3,90,90,0,40.5,0.125,-6.25e-002,0.1,0,0.01,0.02\r\n"}},
       .intrinsics = shifted,
       .lens = {0.1F, 0.01F, 0.02F}},
      {.name = "RealityCaptureXmp",
       .photo = "p.png",
       .files = {{"p.xmp", R"(<x:xmpmeta><rdf:Description xcr:FocalLength35mm="40.5"
          xcr:PrincipalPointU="0.125" xcr:PrincipalPointV="-0.0625" xcr:Position="1 2 3">
          <xcr:Rotation>0 -1 0 0 0 -1 1 0 0</xcr:Rotation>
          <xcr:DistortionCoeficients>0.1 0 0 0 0 0</xcr:DistortionCoeficients>
          </rdf:Description></x:xmpmeta>)"},
                 {"lost.png", plain_png(8, 6)}},
       .intrinsics = shifted,
       .lens = {0.1F, 0, 0},
       .unplaced = "lost.png"},
      {.name = "Polycam",
       .photo = "keyframes/corrected_images/7.png",
       .files = {{"keyframes/corrected_cameras/7.json", R"({"fx": 9, "fy": 9, "cx": 4, "cy": 3,
          "t_00": 0, "t_01": 0, "t_02": -1, "t_03": 1, "t_10": -1, "t_11": 0, "t_12": 0, "t_13": 2,
          "t_20": 0, "t_21": 1, "t_22": 0, "t_23": 3})"},
                 {"keyframes/cameras/7.json", R"({"t_00": 0, "t_23": 0})"}},
       .depth = "keyframes/depth/7.png"},
      {.name = "StrayScanner",
       .photo = "images/000001.png",
       .files = {{"odometry.csv",
                  "timestamp, frame, x, y, z, qx, qy, qz, qw\n5, 000000, 0, 0, 0, 0, 0, 0, 1\n"
                  "6, 000001, 1, 2, 3, -0.5, 0.5, -0.5, 0.5\n"},
                 {"camera_matrix.csv", "9, 0, 5\n0, 9, 2.5\n0, 0, 1"}},
       .intrinsics = shifted,
       .depth = "depth/000001.png"},
      {.name = "OpenDroneMap",
       .photo = "images/p.png",
       .files = {{"opensfm/reconstruction.json", R"([{"shots": {}}, {"cameras": {"c": {
          "projection_type": "brown", "width": 8, "height": 6, "focal_x": 1.125, "focal_y": 1.125,
          "c_x": 0.125, "c_y": -0.0625, "k1": 0.1, "p1": 0.01, "p2": 0.02}},
          "shots": {"p.png": {"camera": "c", "translation": [2, 3, -1],
          "rotation": [1.2091995762, -1.2091995762, 1.2091995762]}},
          "points": {"4": {"coordinates": [5, 2, 3]}}}])"}},
       .intrinsics = shifted,
       .lens = {0.1F, 0.01F, 0.02F},
       .points = 1},
      {.name = "Meshroom",
       .photo = "images/p.png",
       .files = {{"MeshroomCache/StructureFromMotion/f00/cameras.sfm",
                  R"({"version": ["1", "2", "3"], "views": [
          {"viewId": "1", "poseId": "1", "intrinsicId": "7", "path": "D:/scan/p.png"},
          {"viewId": "2", "poseId": "2", "intrinsicId": "7", "path": "lost.png"}],
          "intrinsics": [{"intrinsicId": "7", "width": "8", "height": "6", "sensorWidth": "4",
          "focalLength": "4.5", "type": "radial1", "principalPoint": ["1", "-0.5"],
          "distortionParams": ["0.1"]}], "poses": [{"poseId": "1", "pose": {"transform": {
          "rotation": [0, 0, 1, -1, 0, 0, 0, -1, 0], "center": ["1", "2", "3"]}}}],
          "structure": [{"X": ["5", "2", "3"]}]})"}},
       .intrinsics = shifted,
       .lens = {0.1F, 0, 0},
       .unplaced = "lost.png",
       .points = 1},
      {.name = "Bundler",
       .photo = "p 1.png",
       .files = {{"bundle/bundle.out",
                  "# Bundle file v0.3\n2 1\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n"
                  "9 0.1 0\n0 -1 0\n0 0 1\n-1 0 0\n2 -3 1\n5 2 3\n0 0 0\n1 1 0 0 0\n"},
                 {"list.txt", "lost.png\n./p 1.png 0 320.0\n"}},
       .lens = {0.1F, 0, 0},
       .unplaced = "lost.png",
       .points = 1},
      {.name = "Nvm",
       .photo = "images/p 1.png",
       .files = {{"model.nvm",
                  "NVM_V3\n\n1\nC:\\scan\\p 1.png\t9 0.5 0.5 -0.5 0.5 1 2 3 -0.1 0\n\n"
                  "1\n5 2 3 0 0 0 1 0 0 4 3\n0\n"}},
       .lens = {0.1F, 0, 0},
       .points = 1},
      {.name = "SplatCameras",
       .photo = "images/p.png",
       .files = {{"cameras.json", R"([{"img_name": "p", "width": 32, "height": 24, "fx": 36,
          "fy": 36, "position": [1, 2, 3], "rotation": [[0, 0, 1], [-1, 0, 0], [0, -1, 0]]}])"}}},
      // The matrix is K·[R|t] times -2.
      {.name = "Neus",
       .photo = "image/p.png",
       .files = {{"cameras_sphere.npz",
                  zip_of("world_mat_0.npy",
                         npy_file("(3, 4)", packed(-9.0, 18.0, 0.0, -27.0, -4.0, 0.0, 18.0, -50.0,
                                                   -2.0, 0.0, 0.0, 2.0)))}},
       .intrinsics = shifted},
      {.name = "Nsvf",
       .photo = "rgb/0_0.png",
       .files = {{"intrinsics.txt", "9 5 2.5 0.\n0. 0. 0.\n0.\n1.\n6 8\n"},
                 {"pose/0_0.txt", kAlongXRows}},
       .intrinsics = shifted},
      {.name = "ScanNet",
       .photo = "color/10.png",
       .files = {{"intrinsic/intrinsic_color.txt", matrix},
                 {"pose/10.txt", kAlongXRows},
                 {"pose/7.txt", "-inf 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0"}},
       .intrinsics = shifted,
       .unplaced = "color/7.jpg",
       .depth = "depth/10.png"},
  };
}

class ExportTest : public ::testing::TestWithParam<Export> {
 protected:
  ExportTest() {
    dir.write(format.photo, plain_png(8, 6));
    if (!format.depth.empty()) dir.write(format.depth, plain_png(4, 3));
    for (const auto& [name, content] : format.files) dir.write(name, content);
  }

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
}

TEST_F(ImportersTest, BlenderNerfsViewsWithoutPhotosGetOneNote) {
  dir.write("transforms_test.json", camera_file(kFocal, {entry("test/1"), entry("test/2")}));
  const Scene scene = load(kFocal);
  EXPECT_TRUE(scene.skipped.empty());
  EXPECT_TRUE(has_note(scene, "none of the 2 test views has a photo"));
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

}  // namespace
}  // namespace hashlight::testing
