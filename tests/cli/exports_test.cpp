// The flags for clean-up, meshes, points and volumes.
#include "cli/command_line.h"
#include "hashlight/testbed.h"

namespace hashlight::testing {
namespace {

/// The number after the first `label` in a text.
int number_after(const std::string& text, const std::string& label) {
  const std::size_t at = text.find(label);
  return at == std::string::npos ? -1 : std::stoi(text.substr(at + label.size(), 16));
}

class ExportFlags : public CommandLine {
 protected:
  /// The fog is too thin to have a depth, but a low threshold gives it a surface: the crop box.
  ::testing::AssertionResult exports(const Arguments& arguments, const char* resolution = "16") {
    return succeeds(Arguments{"fog", "fog.hlight", "--crop", "-0.5,-0.5,-0.5,0.5,0.5,0.5",
                              "--marching_cubes_density_thresh", "-7", "--marching_cubes_res",
                              resolution} +
                    arguments);
  }

  int faces_with(const Arguments& arguments, const char* resolution = "16") {
    EXPECT_TRUE(exports(Arguments{"--save_mesh", "a.ply"} + arguments, resolution));
    return number_after(read_text(dir / "a.ply"), "element face ");
  }
};

TEST_F(ExportFlags, ShapeTheMesh) {
  ASSERT_TRUE(trains({"fog"}));
  const int faces = faces_with({"--profile"});
  EXPECT_EQ(number_after(out, "wrote "), faces);
  EXPECT_GT(number_after(out, " s; peak host memory "), 0);
  EXPECT_TRUE(contains(out, "painting"));
  const std::string plain = read_text(dir / "a.ply");
  faces_with({"--mesh_smoothing", "4"});
  EXPECT_TRUE(read_text(dir / "a.ply") != plain);
  EXPECT_NEAR(1.0 * faces_with({}, "32") / faces, 4, 0.5);
  EXPECT_NEAR(faces_with({"--max_faces", "100"}), 90, 10);

  ASSERT_TRUE(exports({"--save_mesh", "plain.obj", "--texture_size", "0"}));
  EXPECT_FALSE(std::filesystem::exists(dir / "plain.mtl"));
  ASSERT_TRUE(exports({"--save_mesh", "out/a.obj", "--texture_size", "64"}));
  EXPECT_EQ(load_photo(dir / "out/a_texture.png").width, 64);
}

TEST_F(ExportFlags, FuseDepthUnlessGivenAThreshold) {
  ASSERT_TRUE(succeeds({"--downscale", "8", "--n_steps", "100", "--set", "training.batch_size=4096",
                        "--set", "marching.occupancy_resolution=32"}));
  const auto faces = [&](const char* views) {
    EXPECT_TRUE(succeeds({"demo.hlight", demo_dir(), "--downscale", "8", "--save_mesh", "a.ply",
                          "--marching_cubes_res", "32", "--mesh_views", views, "--profile"}));
    EXPECT_TRUE(contains(out, "fusing depth"));
    return number_after(out, "wrote ");
  };
  EXPECT_GT(faces("12"), faces("1"));

  const Arguments asset{"--save_asset",   "a.glb",       "--asset_steps",        "5",
                        "--texture_size", "128",         "--marching_cubes_res", "32",
                        "--isolate",      "--watertight"};
  ASSERT_TRUE(succeeds(Arguments{"demo.hlight", demo_dir(), "--downscale", "8"} + asset));
  EXPECT_TRUE(contains(read_text(dir / "a.glb"), "metallicRoughnessTexture"));
  EXPECT_TRUE(std::filesystem::exists(dir / "a_environment.exr"));
  EXPECT_TRUE(refuses(Arguments{"demo.hlight"} + asset, "name the scene", 1));
}

TEST_F(ExportFlags, WritePointsAndVolumes) {
  ASSERT_TRUE(trains({"fog"}));
  ASSERT_TRUE(exports({"--save_points", "a.ply", "--max_points", "77", "--save_volume", "a.raw",
                       "--volume_res", "20"}));
  EXPECT_EQ(number_after(read_text(dir / "a.ply"), "element vertex "), 77);
  EXPECT_EQ(std::filesystem::file_size(dir / "a.raw"), sizeof(float) * 20 * 20 * 20);
  EXPECT_TRUE(contains(out, "20x20x20 densities, 0.05 apart from (-0.475, -0.475, -0.475)")) << out;
}

TEST_F(ExportFlags, FloatersAreRemovedBeforeTheSnapshotIsSaved) {
  ASSERT_TRUE(trains({"fog"}));
  Testbed testbed({.backend = BackendChoice::kCpu, .snapshot = dir / "fog.hlight"});
  std::vector<OccupancyCell> moat = testbed.occupied_cells().cells;
  std::erase_if(moat, [](OccupancyCell cell) {
    const auto [x, y, z] = cell.at - 16;
    return std::max({x * x, y * y, z * z}) != 1;
  });
  ASSERT_EQ(testbed.erase(moat).size(), 26U);
  testbed.save_snapshot(dir / "fog.hlight");

  ASSERT_TRUE(succeeds({"fog.hlight", "--remove_floaters", "--save_snapshot", "a.hlight"}));
  EXPECT_EQ(number_after(out, "removed "), 1);
  ASSERT_TRUE(succeeds({"a.hlight", "--remove_floaters"}));
  EXPECT_EQ(number_after(out, "removed "), 0);
}

TEST_F(ExportFlags, AreCheckedBeforeTraining) {
  const Arguments slow{"fog", "--seconds", "1000"};
  const auto is_refused = [&](const Arguments& flags, std::string_view message, int code = 1) {
    EXPECT_TRUE(refuses(slow + flags, message, code)) << flags.back();
  };
  is_refused({"--save_mesh", "a.fbx"}, ".glb, .obj, .ply or .stl");
  is_refused({"--save_asset", "a.obj"}, "end the name in .glb");
  is_refused({"--save_asset", "a.glb", "--save_page", "a.html"}, "excludes", 2);
  is_refused({"--save_points", "a.stl"}, "not a format for points");
  is_refused({"--save_volume", "a.vdb"}, ".nrrd, .raw or .png");
  is_refused({"--save_points", "fog/transforms.json/a.ply"}, "transforms.json");
  is_refused({"--save_mesh", "a.ply", "--save_points", "./a.ply"}, "written twice");
  is_refused({"--save_mesh", "a.obj", "--report", "a.mtl"}, "written twice");
  is_refused({"--marching_cubes_res", "4096"}, "16 to 2048", 2);
  is_refused({"--save_mesh", "a.glb", "--texture_size", "8"}, "64 to 8192", 2);
  is_refused({"--max_faces", "10"}, "--save_mesh", 2);

  std::filesystem::create_symlink(dir / "fog/photos/1.png", dir / "s_0007.png");
  is_refused({"--save_volume", "s.png"}, "part of the scene");
  dir.write("fog/transforms.json",
            R"({"ply_file_path": "own.ply", )" + fog_cameras(10, 4).substr(1));
  dir.write("fog/own.ply",
            "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
            "property float z\nend_header\n0 0 0\n");
  is_refused({"--save_points", "fog/own.ply"}, "part of the scene");
}

}  // namespace
}  // namespace hashlight::testing
