#include "viewer/worker/worker.h"

#include <algorithm>

#include "cli/fog_scene.h"
#include "hashlight/camera_path.h"
#include "hashlight/evaluation.h"
#include "support/environment.h"
#include "viewer/eventually.h"
#include "viewer/state/worker_link.h"

namespace hashlight::viewer {
namespace {

namespace fs = std::filesystem;

class CountingCanvas final : public Canvas {
 public:
  bool paint(Testbed& testbed, const FrameRequest& request, const std::function<bool()>&) override {
    pixels = testbed.render(request.camera, request.options).pixels.size();
    samples = request.options.samples_per_pixel;
    holds_testbed = true;
    return true;
  }
  void release() override { holds_testbed = false; }

  std::atomic<std::size_t> pixels = 0;
  std::atomic<int> samples = 0;
  std::atomic<bool> holds_testbed = false;
};

class WorkerTest : public ::testing::Test {
 protected:
  void start() {
    TestbedSetup setup;
    setup.backend = BackendChoice::kCpu;
    setup.scene = std::make_shared<Scene>(load_scene(scene, {.holdout = 5}));
    setup.overrides = {"training.batch_size=1024", "marching.occupancy_resolution=32"};
    worker.emplace(OpenModel{setup, std::make_unique<Testbed>(setup)}, options, canvas, [] {});
    link.emplace(worker->mailbox());
    status = link->status();
  }

  /// Starts, and waits for two steps that are not saved.
  void start_trained() {
    options.budget.steps = 2;
    start();
    ASSERT_TRUE(until([&] { return !status.training; }));
  }

  bool until(const std::function<bool()>& condition) {
    return testing::eventually([&] {
      for (const Event& event : link->refresh()) {
        if (const auto* notice = std::get_if<event::Notice>(&event)) told += notice->text + '\n';
        if (const auto* done = std::get_if<event::Done>(&event)) done->then();
        if (const auto* found = std::get_if<event::PathFound>(&event)) found_path = found->file;
      }
      status = link->status();
      return condition();
    });
  }

  bool after(Command command, const std::function<bool()>& condition) {
    link->send(std::move(command));
    return until(condition);
  }

  bool tells(std::string_view message) {
    const bool heard = until([&] { return told.find(message) != std::string::npos; });
    told.clear();
    return heard;
  }

  bool answers(Command command, std::string_view message) {
    link->send(std::move(command));
    return tells(message);
  }

  bool asks(Command command, Question question) {
    return after(std::move(command), [&] { return status.question == question; });
  }

  bool opens(std::vector<fs::path> files) {
    const int serial = status.model->serial;
    return after(command::Open{std::move(files)}, [&] { return status.model->serial > serial; });
  }

  bool draws(int width, int height, int samples) {
    const ViewRequest view{pinhole_view(status.model->home_view, width, height),
                           {.samples_per_pixel = 4}};
    return after(command::Look{view}, [&] {
      return std::cmp_equal(canvas.pixels.load(), width * height) && canvas.samples == samples;
    });
  }

  void start_endless_job() {
    link->start_job("Waiting", [](Testbed&, const OnProgress& progress) -> std::string {
      for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) progress("idling", 0.5);
    });
    ASSERT_TRUE(until([&] { return status.job && status.job->stage == "idling"; }));
  }

  testing::ScratchDir dir;
  fs::path scene = write_fog_scene(dir);
  WorkOptions options;
  CountingCanvas canvas;
  WorkerStatus status;
  std::string told;
  fs::path found_path;
  std::optional<Worker> worker;
  std::optional<WorkerLink> link;
};

TEST_F(WorkerTest, TrainsToItsBudgetThenOnWithoutEnd) {
  start_trained();
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_TRUE(after(command::Train{true}, [&] { return status.stats.step > 5; }));
  EXPECT_TRUE(after(command::Train{false}, [&] { return !status.training; }));
  EXPECT_EQ(status.curves->loss.back().step, status.stats.step);
}

TEST_F(WorkerTest, EstimatesTheHeldOutScoreWhateverTheCrop) {
  start_trained();
  EXPECT_EQ(status.model->training_photos, 8);
  EXPECT_EQ(status.model->held_out_photos, 2);
  link->edit([](Testbed& testbed) { testbed.set_crop(CropBox{{50, 0, 0}}); });
  ASSERT_TRUE(after(command::Train{true}, [&] { return status.stats.step > 20; }));
  ASSERT_TRUE(after(command::Train{false}, [&] { return !status.training; }));

  std::optional<double> exact;
  link->ask(
      [photos = status.model->setup.scene](Testbed& testbed) {
        std::vector<View> views;
        for (const Frame* frame : held_out_frames(*photos)) {
          views.push_back({frame->image, frame->camera, &frame->photo});
        }
        testbed.set_crop(std::nullopt);
        return evaluate(testbed, views, {kFastRender}).mean.psnr;
      },
      [&](double psnr) { exact = psnr; });
  ASSERT_TRUE(until([&] { return exact.has_value(); }));
  EXPECT_NEAR(status.curves->held_out_psnr.back().value, *exact, 0.3);
}

TEST_F(WorkerTest, DrawsTheViewAntiAliasedAndLetsGoAtTheEnd) {
  options.training = false;
  start();
  EXPECT_TRUE(draws(24, 16, 4));
  link->send(command::Quit{});
  EXPECT_EQ(worker->join()->stats().step, 0);
  EXPECT_FALSE(canvas.holds_testbed);
}

TEST_F(WorkerTest, ChangesSettingsWhileTrainingButNotTheNetwork) {
  start();
  EXPECT_TRUE(after(command::Configure{"optimizer.learning_rate=0.5"},
                    [&] { return status.model->config.at("optimizer.learning_rate") == "0.5"; }));
  EXPECT_TRUE(answers(command::Configure{"encoding.n_levels=3"}, "network"));
  EXPECT_TRUE(status.training);

  link->send(command::Restart{.changes = {"training.refine_appearance=true"}});
  ASSERT_TRUE(after(command::Discard{}, [&] { return status.model->serial == 2; }));
  EXPECT_EQ(status.model->config.at("training.refine_appearance"), "true");
  EXPECT_EQ(status.model->config.at("optimizer.learning_rate"), "0.5");
}

TEST_F(WorkerTest, AJobLetsTheViewMoveAndOtherCommandsWaitUntilItIsCancelled) {
  start_trained();
  start_endless_job();
  link->send(command::Save{dir / "a.hlight"});
  EXPECT_TRUE(draws(12, 8, 1));
  EXPECT_FALSE(fs::exists(dir / "a.hlight"));
  EXPECT_TRUE(answers(command::CancelJob{}, "cancelled\nsaved"));
  start_endless_job();  // Closing the window ends it too.
}

TEST_F(WorkerTest, AJobTellsItsResultOrItsFailureAndAnEditIsUnsaved) {
  options.training = false;
  start();
  link->start_job("Failing", [](Testbed&, const OnProgress&) -> std::string {
    throw std::runtime_error("no luck");
  });
  EXPECT_TRUE(tells("no luck"));
  EXPECT_FALSE(status.unsaved);
  link->start_edit_job("Editing", [](Testbed&, const OnProgress&) { return "edited"; });
  EXPECT_TRUE(tells("edited"));
  EXPECT_TRUE(status.unsaved);
}

TEST_F(WorkerTest, AnEditOfAModelThatIsGoneIsDropped) {
  options.training = false;
  start();
  link->send(command::Restart{});
  link->edit([](Testbed& testbed) { testbed.set_crop(CropBox{}); });
  ASSERT_TRUE(until([&] { return status.model->serial == 2; }));
  std::optional<bool> cropped;
  link->ask([](Testbed& testbed) { return testbed.crop().has_value(); },
            [&](bool answer) { cropped = answer; });
  ASSERT_TRUE(until([&] { return cropped.has_value(); }));
  EXPECT_FALSE(*cropped);
}

TEST_F(WorkerTest, ABadDropShowsWhyAndKeepsTheModel) {
  start_trained();
  EXPECT_TRUE(answers(command::Open{{dir.write("notes.txt", "hello")}}, "notes.txt"));
  EXPECT_TRUE(answers(command::Open{{dir.write("cut.hlight", "HLIGHT")}}, "cut.hlight"));
  EXPECT_TRUE(answers(command::Open{{dir.write("empty/.keep", "").parent_path()}}, "empty"));
  EXPECT_EQ(status.model->serial, 1);
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_EQ(status.question, Question::kNone);
}

TEST_F(WorkerTest, AFailedAllocationGivesAdviceAndKeepsTheModel) {
  start_trained();
  const int serial = status.model->serial;
  link->start_job("Growing",
                  [](Testbed&, const OnProgress&) -> std::string { throw std::bad_alloc(); });
  EXPECT_TRUE(tells("out of memory; try --downscale"));
  EXPECT_EQ(status.model->serial, serial);
  EXPECT_TRUE(draws(32, 24, 4));
  EXPECT_TRUE(after(command::Train{true}, [&] { return status.stats.step > 5; }));
}

TEST_F(WorkerTest, PhotosWithoutCamerasGoToColmapWhichCanBeCancelled) {
  // It stands in for a reconstruction that takes long.
  fs::permissions(dir.write("bin/colmap",
                            "#!/bin/sh\n[ \"$2\" = --help ] && exit\n"
                            "touch \"$0.started\"\nexec sleep 600\n"),
                  fs::perms::owner_all);
  const testing::ScopedPath path((dir / "bin:").string() + std::getenv("PATH"));
  fs::copy(scene / "photos", dir / "loose");
  options.capture.cache = dir / "cache";
  start_trained();
  ASSERT_TRUE(after(command::Open{{dir / "loose"}}, [&] {
    return fs::exists(dir / "bin/colmap.started") && status.loading &&
           !status.loading->stage.empty();
  }));
  EXPECT_TRUE(draws(12, 8, 4));
  EXPECT_TRUE(after(command::Cancel{}, [&] { return !status.loading; }));
  EXPECT_EQ(status.model->serial, 1);
  EXPECT_EQ(told, "");
}

TEST_F(WorkerTest, AGoodDropWaitsUntilUnsavedTrainingIsGivenUp) {
  start_trained();
  const fs::path path = dir / "path.json";
  save_camera_path(path, orbit_path({{{}, {0, 0, 3}}}, {}, {0, 1, 0}), {});
  ASSERT_TRUE(asks(command::Open{{scene, path}}, Question::kReplace));
  ASSERT_TRUE(asks(command::Cancel{}, Question::kNone));
  EXPECT_EQ(status.model->serial, 1);
  ASSERT_TRUE(asks(command::Open{{scene, path}}, Question::kReplace));
  EXPECT_EQ(found_path, "");
  ASSERT_TRUE(
      after(command::Discard{}, [&] { return status.model->serial == 2 && status.unsaved; }));
  EXPECT_EQ(found_path, path);
  ASSERT_TRUE(asks(command::Restart{}, Question::kRestart));
  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  link->send(command::Discard{});
  EXPECT_EQ(worker->join(), nullptr);
}

TEST_F(WorkerTest, ASavedSnapshotOpensAloneToViewAndWithItsSceneToTrain) {
  start_trained();
  link->send(command::Save{dir / "a.hlight"});
  ASSERT_TRUE(opens({dir / "a.hlight"}));
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_FALSE(status.model->can_train);
  EXPECT_TRUE(answers(command::Restart{}, "no photos"));
  EXPECT_TRUE(
      answers(command::Open{{dir.write("c.json", R"({"parent": "cpu"})")}}, "needs photos"));
  ASSERT_TRUE(opens({dir / "a.hlight", scene}));
  EXPECT_TRUE(status.model->can_train);
}

TEST_F(WorkerTest, QuittingWaitsForASaveThatSucceeds) {
  start_trained();
  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  ASSERT_TRUE(answers(command::Save{dir.write("file", "") / "a.hlight"}, "file"));
  EXPECT_FALSE(status.finished);
  ASSERT_TRUE(after(command::Save{dir / "new.hlight"}, [&] { return status.finished; }));
  EXPECT_TRUE(fs::exists(dir / "new.hlight"));
}

TEST_F(WorkerTest, AnAutosaveLastsUntilTheUserSaves) {
  options.autosave_folder = dir / "autosave";
  start();
  const auto copies = [&] {
    std::error_code missing;
    return std::ranges::count_if(
        fs::directory_iterator(options.autosave_folder, missing),
        [](const fs::path& file) { return file.extension() == ".hlight"; });
  };
  ASSERT_TRUE(after(command::SetAutosave{0.01}, [&] { return copies() > 0; }));
  ASSERT_TRUE(after(command::Train{false}, [&] { return !status.training; }));
  EXPECT_EQ(copies(), 1);
  EXPECT_TRUE(status.unsaved);
  ASSERT_TRUE(answers(command::Save{dir / "a.hlight"}, "saved"));
  EXPECT_EQ(copies(), 0);
}

}  // namespace
}  // namespace hashlight::viewer
