// Structures that a caller builds may contradict themselves. The library then names the cause.
#include "engines/nerf_engine.h"
#include "hashlight/camera_file.h"
#include "hashlight/cleanup.h"
#include "hashlight/lattice.h"
#include "hashlight/meshing.h"
#include "hashlight/video.h"
#include "hashlight/view_files.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

class CallerBuilt : public ::testing::Test {
 protected:
  const Camera camera{{8, 8, 8, 8, 4, 4}, {{}, {0, 0, 3}}};
  const Mesh triangle{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                      .normals = std::vector<Vec3>(3, {0, 0, 1}),
                      .colors = std::vector<Srgb8>(3),
                      .faces = {{0, 1, 2}}};
  Testbed model{{.snapshot = source_dir() / "tests/nerf/data/demo-v1.hlight"}};
  ScratchDir dir;
};

TEST_F(CallerBuilt, Meshes) {
  const auto refuses = [&](std::string_view cause, const auto& spoil) {
    Mesh mesh = triangle;
    spoil(mesh);
    EXPECT_TRUE(fails_with(cause, [&] { draw_mesh(mesh, camera); }));
    for (const char* name : {"a.ply", "a.obj", "a.glb"}) {
      EXPECT_TRUE(fails_with(cause, [&] { save_mesh(dir / name, mesh); }));
    }
  };
  refuses("names vertex 3", [](Mesh& mesh) { mesh.faces[0][1] = 3; });
  refuses("2 normals", [](Mesh& mesh) { mesh.normals.pop_back(); });
  refuses("0 colors", [](Mesh& mesh) { mesh.colors.clear(); });
  refuses("1 uvs", [](Mesh& mesh) { mesh.uvs.resize(1); });
  refuses("texture", [](Mesh& mesh) { mesh.uvs.resize(3); });
  refuses("texture", [](Mesh& mesh) { mesh.texture.size = 4; });
  refuses("not finite", [](Mesh& mesh) { mesh.positions[0].x = NAN; });
  EXPECT_TRUE(std::filesystem::is_empty(dir.path()));
  EXPECT_TRUE(fails_with("each side", [&] { draw_mesh(triangle, {}); }));
}

TEST_F(CallerBuilt, AMeshNeedsOnlyWhatIsRead) {
  Mesh mesh = triangle;
  mesh.normals.clear();
  EXPECT_EQ(draw_mesh(mesh, camera).pixels[3 * 8 + 4].alpha, 1);
  EXPECT_TRUE(fails_with("0 normals", [&] { draw_mesh(mesh, camera, MeshLook::kClay); }));
  EXPECT_TRUE(fails_with("0 normals", [&] { save_mesh(dir / "a.ply", mesh); }));
}

TEST_F(CallerBuilt, Images) {
  const Picture picture{4, 4, std::vector<Rgba>(3)};
  EXPECT_TRUE(fails_with("give it 16", [&] { save_png(dir / "a.png", picture, {}); }));
  EXPECT_TRUE(fails_with("give it 16", [&] { save_picture(dir / "a.png", picture, {}); }));
  EXPECT_TRUE(fails_with("give it 16", [&] { save_picture(dir / "a.exr", picture, {}); }));
  EXPECT_TRUE(fails_with("0 depths", [&] { save_depth(dir / "a.exr", {4, 4}); }));
  EXPECT_TRUE(fails_with("0 normals", [&] { save_normals(dir / "a.exr", {4, 4}); }));
  const Photo photo{8, 8, {}, false, std::vector<std::uint8_t>(12)};
  EXPECT_TRUE(fails_with("no pixel (3, 0)", [&] { photo.at(3, 0); }));
  EXPECT_TRUE(fails_with("no pixel (-1, 0)", [&] { photo.at(-1, 0); }));
  const View view{"a", camera, &photo};
  EXPECT_TRUE(fails_with("12 bytes", [&] { evaluate(model, {&view, 1}, {}); }));
}

TEST_F(CallerBuilt, Scenes) {
  const Scene scene{.frames = {{.image = "a.png"}}};
  EXPECT_TRUE(fails_with("frame 0 (a.png)", [&] { make_mesh(model, &scene); }));
  EXPECT_TRUE(fails_with("frame 0 (a.png)", [&] { find_floaters(model, &scene); }));
  EXPECT_TRUE(fails_with("frame 0 (a.png)", [&] { save_cameras(dir / "a.json", scene, model); }));
  model.set_crop(CropBox{.size = {}});
  EXPECT_TRUE(fails_with("crop box is empty", [&] { save_volume(model, dir / "a.raw", 16); }));
}

TEST_F(CallerBuilt, CameraPaths) {
  const auto film = [&](const Keyframe& second) {
    render_video(model, {.keys = {{camera.pose}, second}}, dir / "a.png", {8, 8});
  };
  EXPECT_TRUE(fails_with("order of time", [&] { film({.time = -1}); }));
  EXPECT_TRUE(fails_with("key 1", [&] { film({.time = NAN}); }));
  EXPECT_TRUE(fails_with("rotation", [&] {
    film({.pose = {.rotation = {{}, {}, {}}}, .time = 1});
  }));
}

TEST_F(CallerBuilt, NeighborMaps) {
  EXPECT_TRUE(fails_with("0 offsets", [] { Lattice().pair_lists({0, {1}}); }));
  EXPECT_TRUE(fails_with("3 rows", [] { Lattice().pair_lists({2, {1, 2, 3}}); }));
}

}  // namespace
}  // namespace hashlight::testing
