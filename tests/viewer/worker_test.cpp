#include "viewer/worker.h"

#include "cli/fog_scene.h"
#include "viewer/eventually.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

class CountingCanvas final : public Canvas {
 public:
  bool paint(Testbed& testbed, const FrameRequest& request, const std::function<bool()>&) override {
    pixels = testbed.render(request.camera, request.options).pixels.size();
    holds_testbed = true;
    return true;
  }
  void release() override { holds_testbed = false; }

  std::atomic<std::size_t> pixels = 0;
  std::atomic<bool> holds_testbed = false;
};

class WorkerTest : public ::testing::Test {
 protected:
  void start() {
    TestbedSetup setup;
    setup.backend = BackendChoice::kCpu;
    setup.scene = std::make_shared<Scene>(load_scene(scene, options.scene));
    setup.overrides = {"training.batch_size=1024", "marching.occupancy_resolution=32"};
    worker.emplace(OpenModel{setup, std::make_unique<Testbed>(setup)}, options, canvas, [] {});
    status = worker->status();
  }

  /// Starts, and waits for two steps that are not saved.
  void start_trained() {
    options.budget.steps = 2;
    start();
    ASSERT_TRUE(until([&] { return !status.training; }));
  }

  bool until(const std::function<bool()>& condition) {
    return eventually([&] {
      status = worker->status();
      return condition();
    });
  }

  bool after(Command command, const std::function<bool()>& condition) {
    worker->send(std::move(command));
    return until(condition);
  }

  bool refuses(Command command, std::string_view message) {
    return after(std::move(command),
                 [&] { return status.error.find(message) != std::string::npos; });
  }

  bool asks(Command command, Question question) {
    return after(std::move(command), [&] { return status.question == question; });
  }

  ScratchDir dir;
  fs::path scene = write_fog_scene(dir);
  WorkOptions options;
  CountingCanvas canvas;
  WorkerStatus status;
  std::optional<Worker> worker;
};

TEST_F(WorkerTest, TrainsToItsBudgetThenOnWithoutEnd) {
  start_trained();
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_TRUE(after(command::Train{true}, [&] { return status.stats.step > 5; }));
  EXPECT_TRUE(after(command::Train{false}, [&] { return !status.training; }));
}

TEST_F(WorkerTest, CountsHeldOutPhotosApart) {
  options.training = false;
  options.scene.holdout = 5;
  start();
  EXPECT_EQ(status.model.training_photos, 8);
  EXPECT_EQ(status.model.held_out_photos, 2);
}

TEST_F(WorkerTest, DrawsTheViewAtFullSizeAndLetsGoAtTheEnd) {
  options.training = false;
  start();
  EXPECT_TRUE(after(command::Look{pinhole_view(status.model.home_view, 24, 16)},
                    [&] { return canvas.pixels == 24 * 16; }));
  worker->send(command::Quit{});
  EXPECT_EQ(worker->join()->stats().step, 0);
  EXPECT_FALSE(canvas.holds_testbed);
}

TEST_F(WorkerTest, ABadDropShowsWhyAndKeepsTheModel) {
  start_trained();
  EXPECT_TRUE(refuses(command::Open{{dir.write("notes.txt", "hello")}}, "notes.txt"));
  EXPECT_TRUE(refuses(command::Open{{dir.write("cut.hlight", "HLIGHT")}}, "cut.hlight"));
  EXPECT_TRUE(refuses(command::Open{{scene / "photos"}}, "transforms.json"));
  EXPECT_EQ(status.model.serial, 1);
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_EQ(status.question, Question::kNone);
  EXPECT_TRUE(after(command::DismissError{}, [&] { return status.error.empty(); }));
}

TEST_F(WorkerTest, AGoodDropWaitsUntilUnsavedTrainingIsGivenUp) {
  start_trained();
  ASSERT_TRUE(asks(command::Open{{scene}}, Question::kReplace));
  ASSERT_TRUE(asks(command::Cancel{}, Question::kNone));
  EXPECT_EQ(status.model.serial, 1);
  ASSERT_TRUE(asks(command::Open{{scene}}, Question::kReplace));
  ASSERT_TRUE(
      after(command::Discard{}, [&] { return status.model.serial == 2 && status.unsaved; }));
  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  worker->send(command::Discard{});
  EXPECT_EQ(worker->join(), nullptr);
}

TEST_F(WorkerTest, ASavedSnapshotOpensAloneToViewAndWithItsSceneToTrain) {
  start_trained();
  worker->send(command::Save{dir / "a.hlight"});
  ASSERT_TRUE(after(command::Open{{dir / "a.hlight"}}, [&] { return status.model.serial == 2; }));
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_FALSE(status.model.can_train);
  EXPECT_TRUE(
      refuses(command::Open{{dir.write("c.json", R"({"parent": "cpu"})")}}, "needs photos"));
  ASSERT_TRUE(
      after(command::Open{{dir / "a.hlight", scene}}, [&] { return status.model.serial == 3; }));
  EXPECT_TRUE(status.model.can_train);
}

TEST_F(WorkerTest, QuittingWaitsForASaveThatSucceedsAndSparesOtherFiles) {
  start_trained();
  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  ASSERT_TRUE(refuses(command::Save{dir.write("other.hlight", "other")}, "exists already"));
  EXPECT_FALSE(status.finished);
  EXPECT_EQ(fs::file_size(dir / "other.hlight"), 5);
  ASSERT_TRUE(after(command::Save{dir / "new.hlight"}, [&] { return status.finished; }));
  EXPECT_TRUE(fs::exists(dir / "new.hlight"));
}

}  // namespace
}  // namespace hashlight::testing
