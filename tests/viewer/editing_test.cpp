// The interface's state against a real worker, without a window.
#include <algorithm>
#include <set>

#include "camera/sub_camera.h"
#include "cli/fog_scene.h"
#include "scene/import/ply.h"
#include "session/live/worker.h"
#include "support/eventually.h"
#include "viewer/state/actions.h"
#include "viewer/state/geometry.h"

namespace hashlight::viewer {
namespace {

/// It also lends the worker's thread, and so the model, to a test.
class PreviewCanvas final : public live::Canvas {
 public:
  bool paint(Renderable& model, const live::FrameRequest& request,
             const std::function<bool()>&) override {
    if (has_errand.exchange(false)) std::exchange(errand, {})(dynamic_cast<Testbed&>(model));
    model.render(request.camera, request.options);
    shows_splats = dynamic_cast<SplatModel*>(&model) != nullptr;
    camera_x = request.camera.pose.position.x;
    return true;
  }
  void release() override {}

  std::function<void(Testbed&)> errand;
  std::atomic<bool> has_errand = false;
  std::atomic<bool> shows_splats = false;
  std::atomic<double> camera_x = 0;
};

class EditingTest : public ::testing::Test {
 protected:
  static OpenModel solid_fog(const testing::ScratchDir& dir) {
    const TestbedSetup setup{
        .backend = BackendChoice::kCpu,
        .scene = std::make_shared<Scene>(load_scene(write_fog_scene(dir))),
        .overrides = {"training.batch_size=2048", "marching.occupancy_resolution=32"}};
    auto testbed = std::make_unique<Testbed>(setup);
    while (testbed->stats().step < 60) testbed->train(0);
    return {setup, std::move(testbed)};
  }

  EditingTest() {
    controls.folder = dir.path();
    controls.geometry = {{{.resolution = 16, .views = 4}, 0, 256}, 100, 16};
  }

  bool until(const std::function<bool()>& condition) {
    return testing::eventually([&] {
      controls.receive_news();
      controls.animate(0);
      controls.send_changes(24, 16);
      return condition();
    });
  }

  /// Starts `errand` on the worker's thread, after all commands so far.
  void send_errand(std::function<void(Testbed&)> errand) {
    const auto summary = controls.work.status().model;
    controls.work.send(command::Configure{"training.batch_size=2048"});  // It renews the summary.
    EXPECT_TRUE(until([&] { return controls.work.status().model != summary; }));
    canvas.errand = std::move(errand);
    canvas.has_errand = true;
    controls.work.send(command::Look{{controls.navigation.camera(24, 16, LensModel::kPinhole)}});
  }

  template <typename Ask>
  auto answer_to(Ask question) {
    const auto answer = std::make_shared<std::promise<std::invoke_result_t<Ask, Testbed&>>>();
    auto future = answer->get_future();
    send_errand([=](Testbed& testbed) { answer->set_value(question(testbed)); });
    return future.get();
  }

  std::size_t occupied() {
    return answer_to([](Testbed& testbed) { return testbed.occupied_cells().cells.size(); });
  }

  void perform(const char* action) { action_by_id(action).perform(controls); }

  bool can(const char* action) const { return action_by_id(action).available(controls); }

  /// Returns what the user is told.
  std::string export_as(const char* name, const char* action = "export.geometry") {
    controls.notice.reset();
    perform(action);
    controls.chooser->name = name;
    EXPECT_TRUE(controls.chooser->confirm()) << controls.chooser->problem();
    EXPECT_TRUE(until([&] { return controls.notice.has_value(); }));
    return controls.notice.value().text;
  }

  testing::ScratchDir dir;
  PreviewCanvas canvas;
  Session session{solid_fog(dir), {}};
  live::Worker worker{session, {.training = false}, canvas, [] {}};
  Controls controls{worker.mailbox(), {.desktop_dialogs = false}, {}};
};

TEST_F(EditingTest, AFloaterIsRemovedUndoneAndRedone) {
  // Leaves half of the fog, and apart from it a speck of two cells.
  answer_to([](Testbed& testbed) {
    std::vector<OccupancyCell> cells = testbed.occupied_cells().cells;
    std::erase_if(cells, [](const OccupancyCell& cell) {
      return cell.at.x < 16 || cell.at == Vector3<int>{20, 16, 16} ||
             cell.at == Vector3<int>{21, 16, 16};
    });
    return testbed.erase(cells);
  });
  controls.floaters.min_views = 1;
  const std::size_t before = occupied();
  perform("edit.remove_floaters");
  EXPECT_EQ(occupied(), before - 2);
  EXPECT_EQ(controls.notice.value().text, "removed 2 cells of floaters");
  perform("edit.undo");
  EXPECT_EQ(occupied(), before);
  perform("edit.redo");
  EXPECT_EQ(occupied(), before - 2);
}

TEST_F(EditingTest, DabsOnOneSpotEraseOneBallAndStrokesAreUndoneInTurn) {
  const Camera dab =
      part_of(controls.navigation.camera(101, 101, LensModel::kPinhole), 50, 50, 1, 1);
  const auto depth = [&] {
    return answer_to(
        [dab](Testbed& testbed) { return testbed.render_surface(dab).depths.front(); });
  };
  const float first_depth = depth();
  const std::size_t whole = occupied();
  controls.edit_model(edit::EraseDabs{{dab}, 10});
  const std::size_t after_one = occupied();
  EXPECT_GT(depth(), first_depth + length_of_pixels(dab.intrinsics, 10, first_depth));
  controls.edit_model(edit::EraseDabs{{dab}, 10});
  EXPECT_LT(occupied(), after_one);
  perform("edit.undo");
  EXPECT_EQ(occupied(), after_one);
  perform("edit.undo");
  EXPECT_EQ(occupied(), whole);
  EXPECT_EQ(depth(), first_depth);

  controls.edit_model(edit::EraseDabs{{dab, dab, dab}, 10});
  EXPECT_EQ(occupied(), after_one);
  EXPECT_TRUE(controls.work.status().unsaved);
}

TEST_F(EditingTest, APreviewIsShownWrittenAsItIsAndEndsWithItsPage) {
  perform("export.preview");
  ASSERT_TRUE(until([&] { return controls.preview.is_alone(); }));
  const std::string size = size_text(*controls.preview.mesh);
  controls.work.edit(edit::Crop{CropBox{{50, 0, 0}}});
  EXPECT_TRUE(export_as("a.obj").starts_with("wrote " + size));
  EXPECT_TRUE(std::filesystem::exists(dir / "a_texture.png"));

  perform("window.page.0");
  ASSERT_TRUE(until([&] { return !controls.preview.mesh; }));
  export_as("b.glb");
  EXPECT_TRUE(controls.notice->is_error) << "nothing is in the crop box";
  EXPECT_FALSE(std::filesystem::exists(dir / "b.glb"));
}

TEST_F(EditingTest, PointsAndVolumesAreWritten) {
  controls.geometry.kind = GeometryKind::kPoints;
  export_as("points");
  EXPECT_EQ(read_ply_points(dir / "points.ply").size(), 100);

  controls.geometry.kind = GeometryKind::kVolume;
  perform("export.preview");
  EXPECT_EQ(controls.render.mode, RenderMode::kSlice);
  export_as("volume.raw");
  EXPECT_EQ(std::filesystem::file_size(dir / "volume.raw"), sizeof(float) * 16 * 16 * 16);
}

TEST_F(EditingTest, ComparisonsAndExportedCamerasFollowTheRefinement) {
  controls.work.send(command::Configure{"training.refine_from=0"});
  controls.work.send(command::Configure{"training.refine_poses=true"});
  ASSERT_TRUE(until([&] { return controls.config.at("training.refine_poses") == "true"; }));
  const Camera given = controls.work.scene()->frames.front().camera;
  const double refined_x = answer_to([given](Testbed& testbed) {
    for (int step = 0; step < 20; ++step) testbed.train(0);
    return testbed.refined(given).pose.position.x;
  });
  ASSERT_GT(std::abs(refined_x - given.pose.position.x), 1e-5);
  perform("photo.compare");
  EXPECT_TRUE(until([&] { return canvas.camera_x == refined_x; }));

  perform("export.cameras");
  ASSERT_TRUE(controls.chooser->confirm());
  ASSERT_TRUE(until([&] { return controls.notice.has_value(); }));
  EXPECT_NEAR(load_scene(dir / "fog-cameras.json").frames.front().camera.pose.position.x, refined_x,
              1e-6);
}

TEST_F(EditingTest, ACancelledExportWritesNothing) {
  // Holds the worker, so that the export finds the cancellation waiting.
  std::promise<void> gate;
  send_errand([open = gate.get_future().share()](Testbed&) { open.wait(); });
  ASSERT_TRUE(testing::eventually([&] { return !canvas.has_errand; }));
  perform("export.geometry");
  EXPECT_TRUE(controls.chooser->confirm());
  controls.work.send(command::CancelJob{});
  gate.set_value();
  ASSERT_TRUE(until([&] { return controls.notice.has_value(); }));
  EXPECT_EQ(controls.notice->text, "cancelled");
  EXPECT_FALSE(std::filesystem::exists(dir / "fog.glb"));
}

TEST_F(EditingTest, TheDialogAsksAboutAnyNumberedFile) {
  controls.geometry.kind = GeometryKind::kVolume;
  dir.write("slices_0005.png", "mine");
  perform("export.geometry");
  controls.chooser->name = "slices.png";
  EXPECT_FALSE(controls.chooser->confirm());
  EXPECT_TRUE(controls.chooser->asks_to_replace());
}

TEST_F(EditingTest, SplatsAreMadeFittedSwitchedToAndExported) {
  const WorkerStatus& status = controls.work.status();
  EXPECT_STREQ(action_by_id("export.splats").obstacle(controls), "There are no splats yet.");
  EXPECT_FALSE(can("training.show_splats"));
  controls.render.mode = RenderMode::kCost;
  controls.splats = {.max_splats = 300, .seconds = 0};
  perform("training.make_splats");
  ASSERT_TRUE(until([&] { return canvas.shows_splats && status.splats > 0 && !status.training; }));
  EXPECT_EQ(controls.render.mode, RenderMode::kColor);
  EXPECT_FALSE(action_for(RenderMode::kCost).available(controls));
  EXPECT_TRUE(controls.notice.value().text.starts_with("placed ")) << controls.notice->text;

  const std::int64_t steps = status.stats.step;
  controls.splats.seconds = 0.05;
  perform("training.toggle");
  EXPECT_TRUE(until([&] { return status.stats.step > steps && !status.training; }))
      << "a further fit ends by itself too";

  perform("training.show_splats");
  ASSERT_TRUE(until([&] { return !canvas.shows_splats && status.model->shows_field(); }));
  EXPECT_EQ(status.stats.step, 60);
  controls.crop.edit() = {true, {{5, 0, 0}, {10, 20, 20}}};
  controls.send_changes(24, 16);
  EXPECT_TRUE(export_as("a.spz", "export.splats").starts_with("wrote "));
  const int written = SplatModel(dir / "a.spz", {}).count();
  EXPECT_GT(written, 0);
  EXPECT_LT(written, status.splats) << "the field's crop box holds for its splats";

  perform("training.make_splats");
  EXPECT_TRUE(until([&] { return status.question == Question::kNewSplats; }));
}

TEST_F(EditingTest, AMeshHasNoneOfAFieldsControls) {
  controls.render.mode = RenderMode::kOccupancy;
  controls.work.send(command::Open{{dir.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")}});
  ASSERT_TRUE(until([&] { return controls.work.model().is_mesh(); }));
  EXPECT_EQ(controls.render.mode, RenderMode::kColor);
  for (const char* action :
       {"file.save", "edit.eraser", "select.lasso", "select.invert", "edit.remove_floaters",
        "export.geometry", "export.instant_ngp", "training.toggle", "training.make_splats"}) {
    EXPECT_FALSE(can(action)) << action;
  }
  EXPECT_TRUE(can("edit.crop") && can("export.picture"));
}

TEST(Actions, HaveDistinctIdentifiers) {
  std::set<std::string> ids;
  for (const Menu& menu : menus()) {
    for (const std::vector<Action>& group : menu.groups) {
      for (const Action& action : group) EXPECT_TRUE(ids.insert(action.id).second) << action.id;
    }
  }
}

TEST(Neurons, TheChoiceStaysWithinTheNetworkIfThereIsOne) {
  RenderOptions render;
  render.layer = render.neuron = 9;
  EXPECT_FALSE(fit_neuron(render, {}));
  EXPECT_TRUE(fit_neuron(render, std::vector{32, 3}));
  EXPECT_EQ(render.layer, 1);
  EXPECT_EQ(render.neuron, 2);
}

TEST_F(EditingTest, EachColmapModelGetsANewFolder) {
  for (const char* folder : {"fog-colmap", "fog-colmap-2"}) {
    export_as("", "export.colmap");
    EXPECT_EQ(load_scene(dir / folder).frames.size(), 10U);
  }
}

}  // namespace
}  // namespace hashlight::viewer
