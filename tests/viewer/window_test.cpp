// These drive the real window on a virtual display, and read its pixels.
#include "viewer/window_fixture.h"

#include "support/environment.h"

namespace hashlight::testing {
namespace {

TEST_F(WindowTest, TrainsMovesAndAsksBeforeQuitting) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  EXPECT_TRUE(contains(program->err(), "display: upload"));
  drag(2, kMiddleX, 100);
  ASSERT_TRUE(until([&] { return orange().x > kMiddleX + 80; })) << "pan";
  // Half a turn about the new middle brings the scene to the other side.
  drag(1, 355, 360);
  ASSERT_TRUE(until([&] { return orange().count > 0 && orange().x < kMiddleX - 80; })) << "orbit";
  desktop.act("key shift+r");
  ASSERT_TRUE(until([&] { return orange().count > 50000; }));
  ASSERT_NO_FATAL_FAILURE(step_back());
  desktop.act("key t");
  ASSERT_TRUE(until([&] { return says_training(); }));

  desktop.act("key ctrl+q");
  ASSERT_TRUE(until([&] { return has_dialog(); }));
  desktop.act("key Escape");
  ASSERT_TRUE(until([&] { return !has_dialog(); }));
  desktop.act("key ctrl+q");
  ASSERT_TRUE(until([&] { return has_dialog(); }));
  desktop.act("key Return");
  // The Save button of the dialog for the name.
  ASSERT_TRUE(until([&] { return desktop.find({600, 370, 700, 410}, is_orange).count > 0; }));
  desktop.act("key Return");
  expect_success();
  EXPECT_TRUE(std::filesystem::exists(dir / "fog.hlight"));
  EXPECT_TRUE(contains(read_text(dir / "hashlight/viewer.json"), "fog.hlight"));
}

TEST_F(WindowTest, SplatsFollowTheFieldAndShareItsSnapshot) {
  cut_out_fog(dir);
  launch_with({"fog", "--set=training.batch_size=2048", "--set=marching.occupancy_resolution=32",
               "--n_steps=60", "--splat_seconds=1000", "--max_splats=300", "--save_splats=a.ply"});
  ASSERT_TRUE(until([&] { return contains(program->err(), "placed ") && says_training(); }));
  ASSERT_NO_FATAL_FAILURE(step_back());
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+shift+g", "fog-splats.ply"));
  desktop.act("key shift+g");
  ASSERT_TRUE(until([&] { return !says_training() && sees_all(); }));
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+s", "fog.hlight"));
  desktop.act("key ctrl+q");
  expect_success();
  EXPECT_TRUE(holds_splats(dir / "a.ply"));
  EXPECT_FALSE(splats_in_snapshot(dir / "fog.hlight").empty());
}

TEST_F(WindowTest, ABadDropShowsWhyAndAGoodOneReplacesTheScene) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  ASSERT_TRUE(desktop.drop({dir.write("notes.txt", "hello")}, "Hashlight"));
  ASSERT_TRUE(until([&] { return desktop.find(kBannerArea, is_error_text).count > 20; }));
  EXPECT_TRUE(contains(program->err(), "notes.txt: "));
  EXPECT_TRUE(sees_all());

  const Picture green{16, 12, std::vector<Rgba>(16 * 12, {{0, 1, 0}, 1})};
  for (int i = 0; i < 10; ++i) save_png(dir / fmt::format("moss/photos/{}.png", i), green, {});
  const auto moss = dir.write("moss/transforms.json", fog_cameras(10, 4)).parent_path();
  ASSERT_TRUE(desktop.drop({moss}, "Hashlight"));
  ASSERT_TRUE(until([&] { return has_dialog(); }));
  desktop.act("key ctrl+d");
  EXPECT_TRUE(until([&] { return desktop.find(kSceneArea, is_green).count > 50000; }));
}

TEST_F(WindowTest, ACropIsUndoneRedoneSavedAndComesBack) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  const auto is_cropped = [&] { return orange().count > 1000 && orange().x > kMiddleX + 20; };
  desktop.act("key b");
  drag(1, kMiddleX + 30, 60);  // Along the arrow that points right.
  ASSERT_TRUE(until(is_cropped));
  desktop.act("key ctrl+z");
  ASSERT_TRUE(until([&] { return sees_all() && !is_cropped(); }));
  desktop.act("key ctrl+shift+z");
  ASSERT_TRUE(until(is_cropped));
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+s", "fog.hlight"));

  desktop.act("key shift+r");
  ASSERT_TRUE(until([&] { return orange().count > 22000; }));
  ASSERT_TRUE(desktop.drop({dir / "fog.hlight"}, "Hashlight"));
  EXPECT_TRUE(until([&] { return orange().count < 22000 && is_cropped(); })) << "as it was saved";
  desktop.act("key ctrl+q");
  expect_success();
}

TEST_F(WindowTest, KeysMakeAPathAndAVideo) {
  SKIP_WITHOUT_PROGRAM("ffprobe");
  ASSERT_NO_FATAL_FAILURE(launch_trained({"--video_fps=2", "--video_spp=1"}));
  desktop.act("key k");
  drag(2, kMiddleX, 60);
  ASSERT_TRUE(until([&] { return orange().x > kMiddleX + 40; }));
  desktop.act("key k key Left");
  ASSERT_TRUE(until([&] { return std::abs(orange().x - kMiddleX) < 15; })) << "the first key";
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+k", "fog-path.json"));
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+e", "fog.mp4"));
  EXPECT_EQ(output_of({"ffprobe",
                       {"-v", "error", "-count_frames", "-show_entries",
                        "stream=codec_name,width,height,nb_read_frames", "-of", "csv=p=0",
                        dir / "fog.mp4"}}),
            Arguments{"h264,720,420,4"});
}

TEST_F(WindowTest, TheEraserIsUndoneAndAMeshIsExported) {
  ASSERT_NO_FATAL_FAILURE(launch_trained({"--marching_cubes_res=16", "--mesh_views=4"}));
  // From further back, the brush is larger than the scene.
  const auto has_middle = [&] {
    return desktop.find({kMiddleX - 2, kMiddleY - 2, kMiddleX + 2, kMiddleY + 2}, is_background)
               .count == 0;
  };
  desktop.act("click --repeat 20 --delay 1 5 key shift+x");
  ASSERT_TRUE(until([&] { return orange().count < 400 && has_middle(); }));
  drag(1, kMiddleX, 0);
  ASSERT_TRUE(until([&] { return !has_middle(); }));
  desktop.act("key ctrl+z");
  ASSERT_TRUE(until(has_middle));
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+m", "fog.glb"));
  EXPECT_TRUE(read_text(dir / "fog.glb").starts_with("glTF"));
}

bool is_selected(Pixel p) { return p.red > 200 && p.green < 90 && p.blue > 200; }

TEST_F(WindowTest, ABoxALassoAndABrushSelectAndTheSelectionIsRemovedAndComesBack) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  const auto shows_selection = [&](bool left, bool right) {
    const auto any = [&](int from, int to) {
      return desktop.find({from, 110, to, 310}, is_selected).count > 0;
    };
    return until(
        [&] { return any(354, kMiddleX - 10) == left && any(kMiddleX + 10, 718) == right; });
  };
  desktop.act("key shift+b mousemove 400 110 mousedown 1 mousemove 520 300 mouseup 1");
  ASSERT_TRUE(shows_selection(true, false)) << "box";
  desktop.act("key y");
  drag(1, kMiddleX + 45, 10);
  ASSERT_TRUE(shows_selection(false, true)) << "brush";
  desktop.act("key ctrl+z");
  ASSERT_TRUE(shows_selection(true, false));

  // A corner is on the lasso once its line shows there.
  const auto is_lasso = [](Pixel p) { return p.red > 200 && p.green > 200 && p.blue > 200; };
  desktop.act("key q mousemove 550 110 mousedown 1 mousemove 550 360");
  ASSERT_TRUE(until([&] { return desktop.find({545, 330, 555, 350}, is_lasso).count > 0; }));
  desktop.act("mousemove 715 209 mouseup 1");
  ASSERT_TRUE(shows_selection(false, true)) << "lasso";

  desktop.act("key ctrl+i");
  ASSERT_TRUE(until([&] {
    return desktop.find({354, 110, kMiddleX, 310}, is_selected).count > 0;
  }));
  desktop.act("key Delete");
  ASSERT_TRUE(shows_selection(false, false));
  ASSERT_TRUE(until([&] { return orange().count > 500 && orange().x > kMiddleX + 20; }));
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+s", "fog.hlight"));
  desktop.act("key ctrl+q");
  ASSERT_NO_FATAL_FAILURE(expect_success());

  launch_with({"fog.hlight"});
  ASSERT_TRUE(until([&] { return orange().count > 500 && orange().x > kMiddleX + 20; }));
  desktop.act("key ctrl+z");
  EXPECT_TRUE(until([&] { return sees_all() && orange().x < kMiddleX + 10; }));
}

TEST_F(WindowTest, TheFieldAndItsMeshHideTheGridBehindThem) {
  ASSERT_NO_FATAL_FAILURE(launch_trained({"--marching_cubes_res=16", "--mesh_views=4"}));
  // The far half of the grid is in these rows. Its white lines would pale the orange.
  const auto hides_grid = [&] {
    const auto is_pale = [](Pixel p) { return p.red > 45 && p.red + p.blue > 300; };
    return desktop.find({360, 220, 440, 232}, is_pale).count > 50 &&
           desktop.find({kMiddleX - 20, 220, kMiddleX - 5, 232}, is_pale).count == 0;
  };
  desktop.act("key l");
  ASSERT_TRUE(until(hides_grid));
  desktop.act("key h key m");
  ASSERT_TRUE(until([&] { return orange().count > 500 && !sees_all() && hides_grid(); }));
  drag(2, kMiddleX, 100);
  EXPECT_TRUE(until([&] { return orange().x > kMiddleX + 60; })) << "the mesh follows the camera";
}

bool is_measure_line(Pixel p) { return p.red < 90 && p.green > 230 && p.blue > 200; }
/// The grid's y axis. No blend of the fog with a clicked point's cyan may pass for it.
bool is_grid_axis(Pixel p) { return p.green > p.red + 60 && p.green > p.blue + 60 && p.blue < 130; }

TEST_F(WindowTest, AScaledAndMeasuredSceneComesBackAndTrainsOnWhereverItsPhotosAre) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  const auto shows = [&](bool (*test)(Pixel)) { return desktop.find(kSceneArea, test).count > 10; };
  desktop.act("key l");
  ASSERT_TRUE(until([&] { return shows(is_grid_axis); }));
  desktop.act("key Escape key shift+m");
  click(kMiddleX - 30, kMiddleY);
  click(kMiddleX + 30, kMiddleY);
  ASSERT_TRUE(until([&] { return desktop.find(kSceneArea, is_measure_line).count > 80; }));
  desktop.act("key u");
  click(kMiddleX - 30, kMiddleY + 30);
  click(kMiddleX + 30, kMiddleY + 30);
  ASSERT_TRUE(until([&] { return has_dialog(); }));
  desktop.act("key 5");
  ASSERT_TRUE(until([&] { return desktop.find({370, 230, 520, 290}, is_lit_button).count > 500; }));
  desktop.act("key Return");
  ASSERT_TRUE(until([&] { return !has_dialog(); }));
  desktop.act("key n key e");
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+s", "fog.hlight"));
  desktop.act("key ctrl+q");
  ASSERT_NO_FATAL_FAILURE(expect_success());
  const Workspace saved = workspace_of(dir / "fog.hlight");
  EXPECT_TRUE(saved.frame.is_level);
  EXPECT_GT(saved.frame.from_dataset.scale, 1.5);
  EXPECT_TRUE(contains(saved.notes, R"("exposure":0.5)"));

  std::filesystem::create_directory(dir / "moved");
  std::filesystem::rename(dir / "fog", dir / "moved/fog");
  launch_with({"fog.hlight"});
  ASSERT_TRUE(until([&] { return sees_all() && !has_dialog(); })) << "the view of before";
  desktop.act("key shift+r");
  ASSERT_TRUE(until([&] { return orange().count > 50000; }));
  desktop.act("key shift+n key ctrl+7");
  ASSERT_TRUE(until([&] { return sees_all() && shows(is_measure_line) && shows(is_grid_axis); }));
  desktop.act("key t");
  ASSERT_TRUE(until([&] { return has_dialog(); })) << "it asks for the photos";
  desktop.act("key ctrl+q");
  ASSERT_NO_FATAL_FAILURE(expect_success());

  std::filesystem::rename(dir / "fog.hlight", dir / "moved/fog.hlight");
  launch_with({"moved/fog.hlight"});
  ASSERT_TRUE(until([&] { return sees_all(); }));
  desktop.act("key t");
  EXPECT_TRUE(until([&] { return says_training(); }));
}

TEST_F(WindowTest, ClicksAndHandlesSetTheGroundAndAPathIsPlanned) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  const auto shows_grid = [&] { return desktop.find(kSceneArea, is_grid_axis).count > 100; };
  desktop.act("key shift+l");
  click(kMiddleX - 30, kMiddleY);
  click(kMiddleX + 30, kMiddleY);
  click(kMiddleX, kMiddleY + 30);
  ASSERT_TRUE(until(shows_grid));
  desktop.act("key ctrl+z");
  ASSERT_TRUE(until([&] { return !shows_grid(); }));

  desktop.act("key ctrl+l");
  // The arrow is here only once the camera has rolled back to the dataset's up.
  constexpr Rectangle kArrowHead{kMiddleX + 50, kMiddleY - 5, kMiddleX + 80, kMiddleY + 6};
  ASSERT_TRUE(until([&] { return desktop.find(kArrowHead, is_grid_axis).count > 10; }));
  drag(1, kMiddleX + 30, 60);  // Along the arrow that points right.

  // The z of the axes in the corner leads to a view from above, in which it is in their middle.
  const auto is_z = [](Pixel p) { return p == Pixel{255, 150, 90, p.spare}; };
  click(680, 329);
  desktop.act("mousemove 400 100");  // A tooltip would hide it.
  ASSERT_TRUE(until([&] { return desktop.find({672, 345, 688, 361}, is_z).count > 80; }));

  desktop.act("key shift+p");
  ASSERT_TRUE(until([&] { return orange().count > 40000; })) << "from among the photos";
  desktop.act("key ctrl+1 key shift+r");
  ASSERT_NO_FATAL_FAILURE(step_back());
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+s", "fog.hlight"));
  const Workspace saved = workspace_of(dir / "fog.hlight");
  EXPECT_TRUE(saved.frame.is_level);
  EXPECT_LT(saved.frame.from_dataset.shift.y, -0.5);
  EXPECT_TRUE(contains(saved.notes, "camera_path"));
}

TEST_F(WindowTest, AnAssetIsFittedShownRelitAndExported) {
  launch({"--n_steps=60", "--save_snapshot=fog.hlight"});
  ASSERT_NO_FATAL_FAILURE(expect_success());
  launch_with({"fog", "fog.hlight", "--marching_cubes_res=16", "--mesh_views=4",
               "--texture_size=64", "--save_asset=a.glb", "--asset_steps=3"});
  ASSERT_TRUE(until([&] { return orange().count > 50000; }));
  ASSERT_NO_FATAL_FAILURE(step_back());
  desktop.act("key ctrl+j");
  ASSERT_TRUE(until([&] { return contains(program->out(), "made an asset"); }));
  const auto is_grey = [](Pixel p) { return p.red == p.green && p.green == p.blue; };
  const auto shows = [&](bool (*test)(Pixel)) {
    return until([&] { return desktop.find(kSceneArea, test).count > 500; });
  };
  const auto is_text = [](Pixel p) { return p.blue > 210; };
  ASSERT_TRUE(until([&] {
    return desktop.find({185, 332, 325, 354}, is_text).count > 0;
  })) << "Export is enabled";
  desktop.act("key shift+j key shift+j");
  ASSERT_TRUE(shows(is_grey)) << "roughness";
  desktop.act("key j");
  ASSERT_TRUE(until([&] { return sees_all(); })) << "the field";
  const std::string green = std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n") +
                            std::string{0, '\x80', 0, '\x84'};
  ASSERT_TRUE(desktop.drop({dir.write("green.hdr", green)}, "Hashlight"));
  ASSERT_TRUE(shows(is_green));
  desktop.act("key ctrl+q");
  ASSERT_TRUE(until([&] { return has_dialog(); })) << "it has not been exported";
  desktop.act("key Escape");
  ASSERT_TRUE(until([&] { return !has_dialog(); }));
  ASSERT_NO_FATAL_FAILURE(write_by("ctrl+shift+j", "fog-asset_environment.exr"));
  EXPECT_TRUE(contains(read_text(dir / "fog-asset.glb"), "metallicRoughnessTexture"));
}

TEST_F(WindowTest, LargerTextWidensThePanel) {
  ASSERT_NO_FATAL_FAILURE(launch_trained());
  desktop.act("key ctrl+plus");
  EXPECT_TRUE(until([&] {
    const bool shows_lit_tab = desktop.find({0, 30, 100, 70}, is_orange).count > 0;
    return shows_lit_tab && desktop.find({354, 200, 390, 210}, is_background).count == 0;
  }));
}

TEST_F(WindowTest, WithABudgetAndOutputsItClosesByItself) {
  launch({"--n_steps=5", "--report=report.json", "--save_snapshot=a.hlight"});
  ASSERT_NO_FATAL_FAILURE(expect_success());
  EXPECT_TRUE(contains(read_text(dir / "report.json"), "\"steps\": 5,"));
  EXPECT_TRUE(std::filesystem::exists(dir / "a.hlight"));
  EXPECT_FALSE(std::filesystem::exists(dir / "fog.hlight"));
}

TEST_F(WindowTest, ClosingByItselfKeepsTheTraining) {
  launch({"--n_steps=2", "--report=report.json"});
  expect_success();
  EXPECT_TRUE(std::filesystem::exists(dir / "fog.hlight"));
}

TEST_F(WindowTest, ASignalSavesToTheNamedFileOrElseAmongTheAutosaves) {
  for (const bool named : {true, false}) {
    launch(named ? Arguments{"--save_snapshot=a.hlight"} : Arguments{});
    ASSERT_TRUE(until([&] { return says_training() && orange().count > 1000; }));
    program->send(SIGTERM);
    EXPECT_EQ(program->wait(), -SIGTERM);
    const std::filesystem::path folder = named ? dir.path() : dir / "hashlight/autosave";
    const std::filesystem::path file = snapshots_in(folder).at(0);
    EXPECT_TRUE(contains(program->err(), file.filename().string())) << program->err();
    EXPECT_GT(step_of(file), 0);
    ASSERT_TRUE(eventually([&] { return !says_training(); }));
  }
}

TEST_F(WindowTest, LosingTheWindowOrTheDisplaySavesTheTraining) {
  for (const std::string file : {"window.hlight", "display.hlight"}) {
    launch({"--save_snapshot=" + file});
    ASSERT_TRUE(until([&] { return says_training() && orange().count > 1000; }));
    if (file == "window.hlight") {
      desktop.act("search --onlyvisible --class Hashlight windowclose");
      ASSERT_TRUE(eventually([&] { return !says_training(); }));
    } else {
      desktop.shut_down();
    }
    ASSERT_TRUE(eventually([&] { return !program->running(); })) << file;
    EXPECT_EQ(program->wait(), 1);
    EXPECT_TRUE(contains(program->err(), "display; the model is saved as " + file))
        << program->err();
    EXPECT_GT(step_of(dir / file), 0);
  }
}

}  // namespace
}  // namespace hashlight::testing
