#include "session/live/worker.h"

#include <algorithm>

#include "hashlight/camera_path.h"
#include "hashlight/evaluation.h"
#include "session/fog_session.h"
#include "session/live/worker_link.h"
#include "support/environment.h"
#include "support/errors.h"
#include "support/eventually.h"
#include "support/mesh_files.h"

namespace hashlight::live {
namespace {

namespace fs = std::filesystem;

class CountingCanvas final : public Canvas {
 public:
  bool paint(Renderable& model, const FrameRequest& request,
             const std::function<bool()>&) override {
    const Picture picture = model.render(request.camera, request.options);
    const Vec3 middle = picture.pixels[picture.pixels.size() / 2].rgb;
    redness = middle.x - middle.z;
    pixels = picture.pixels.size();
    samples = request.options.samples_per_pixel;
    holds_model = true;
    return true;
  }
  void release() override { holds_model = false; }

  std::atomic<std::size_t> pixels = 0;
  std::atomic<int> samples = 0;
  std::atomic<float> redness = 0;
  std::atomic<bool> holds_model = false;
};

class WorkerTest : public ::testing::Test {
 protected:
  void start() {
    const TestbedSetup setup = testing::fog_setup(scene, 5);
    session_options.load = testing::troubled_loader(troubles);
    session.emplace(OpenModel(setup, session_options.load(setup)), session_options);
    worker.emplace(*session, options, canvas, [] {});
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
        if (const auto* done = std::get_if<event::Done>(&event)) answer = done->answer;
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

  std::size_t copies() const { return testing::snapshots_in(dir / "autosave").size(); }
  Camera one_pixel() const { return pinhole_view(status.model->home_view, 1, 1); }

  void start_endless_job() {
    troubles.surfaces_are_slow = true;
    link->edit(edit::EraseDabs{std::vector(50'000, one_pixel())});
    ASSERT_TRUE(until([&] { return status.job && status.job->stage == "finding the surface"; }));
  }

  testing::ScratchDir dir;
  fs::path scene = write_fog_scene(dir);
  testing::Troubles troubles;
  std::atomic<bool> signalled = false;
  SessionOptions session_options{.autosave_folder = dir / "autosave"};
  std::optional<Session> session;
  job::Answer answer;
  WorkOptions options{.is_interrupted = [this] { return signalled.load(); }};
  CountingCanvas canvas;
  WorkerStatus status;
  std::string told;
  fs::path found_path;
  std::optional<Worker> worker;
  std::optional<WorkerLink> link;
};

TEST_F(WorkerTest, AnAssetIsShownDuringItsFitAndOutlastsItsCancelling) {
  options.budget.steps = 60;
  start();
  ASSERT_TRUE(until([&] { return !status.training; }));
  ASSERT_TRUE(draws(9, 9, 4));
  link->send(command::MakeAsset{{{.resolution = 16, .views = 4}, 0, 64}, {.seconds = 1e6}, 1});
  ASSERT_TRUE(until([&] { return status.asset != nullptr; }));
  EXPECT_TRUE(after(command::ShowAsset{AssetLook{AssetMap::kNormals}},
                    [&] { return canvas.redness < -0.1; }));
  ASSERT_TRUE(answers(command::CancelJob{}, "cancelled"));
  EXPECT_TRUE(status.asset && !status.is_asset_finished);
  const auto asset = status.asset;
  EXPECT_TRUE(after(command::ShowAsset{}, [&] { return canvas.redness > 0.1; }));
  link->edit(edit::Reframe{{.is_level = true}});
  EXPECT_TRUE(tells("make it again"));
  EXPECT_EQ(status.asset, nullptr);
  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  EXPECT_EQ(status.asset_in_question, asset) << "one that is put aside would be lost too";
  ASSERT_TRUE(after(command::Cancel{}, [&] { return status.question == Question::kNone; }));
  link->edit(edit::Reframe{});
  ASSERT_TRUE(until([&] { return status.asset != nullptr; })) << "it returns with its frame";

  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  EXPECT_TRUE(status.asset_in_question);
  ASSERT_TRUE(after(command::Discard{}, [&] { return !status.asset_in_question; }));
  EXPECT_EQ(status.question, Question::kQuit) << "the model is unsaved too";
  ASSERT_TRUE(asks(command::Restart{}, Question::kRestart));
  EXPECT_TRUE(status.asset_in_question);
  link->start(job::WriteAsset{dir / "fog.glb", status.asset});
  ASSERT_TRUE(until([&] { return !status.asset_in_question; }));
  ASSERT_TRUE(asks(command::Quit{}, Question::kQuit));
  EXPECT_FALSE(status.asset_in_question);
}

TEST_F(WorkerTest, ASnapshotsPhotosStayHeldOutUnlessOtherSettingsAreAskedFor) {
  options.training = false;
  start();
  OpenModel saved(testing::fog_setup(scene, 3));
  saved.note_photos({.holdout = 3});
  saved.save_snapshot(dir / "a.hlight", /*with_optimizer=*/false, /*compact=*/false);
  const std::vector files{dir / "a.hlight", scene};
  EXPECT_TRUE(after(command::Open{.files = files, .as_saved = true},
                    [&] { return status.model->training_photos == 6; }));
  EXPECT_TRUE(after(command::Open{files}, [&] { return status.model->training_photos == 10; }));
}

TEST_F(WorkerTest, AMeshRefinesAndADroppedMapRelightsIt) {
  start_trained();
  const fs::path sky = dir.write("sky.hdr", testing::kTinyHdr);
  EXPECT_TRUE(answers(command::Open{{sky}}, "only a mesh"));
  const fs::path card = dir.write("card.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\nl 1 2\n");
  ASSERT_TRUE(asks(command::Open{{card}}, Question::kReplace));
  ASSERT_TRUE(answers(command::Discard{}, "lines"));
  ASSERT_TRUE(until([&] { return status.model->name == "card"; }));
  ASSERT_TRUE(draws(9, 9, 64));
  EXPECT_EQ(canvas.redness, 0);
  EXPECT_TRUE(after(command::Open{{sky}}, [&] { return canvas.redness > 0.1; }));
}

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
  link->edit(edit::Crop{CropBox{{50, 0, 0}}});
  ASSERT_TRUE(after(command::Train{true}, [&] { return status.stats.step > 20; }));
  ASSERT_TRUE(after(command::Train{false}, [&] { return !status.training; }));

  link->edit(edit::Undo{});
  link->start(job::Evaluate{.render = kFastRender});
  ASSERT_TRUE(until([&] { return std::holds_alternative<Score>(answer); }));
  EXPECT_NEAR(status.curves->held_out_psnr.back().value, std::get<Score>(answer).psnr, 0.3);
}

TEST_F(WorkerTest, DrawsTheViewAntiAliasedAndLetsGoAtTheEnd) {
  options.training = false;
  start();
  EXPECT_TRUE(draws(24, 16, 4));
  link->send(command::Quit{});
  worker->join();
  EXPECT_EQ(session->model().stats().step, 0);
  EXPECT_FALSE(canvas.holds_model);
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
  link->send(command::Save{{dir / "a.hlight"}, 1});
  EXPECT_TRUE(draws(12, 8, 1));
  EXPECT_FALSE(fs::exists(dir / "a.hlight"));
  EXPECT_TRUE(answers(command::CancelJob{}, "cancelled\nsaved"));
  start_endless_job();  // Closing the window ends it too.
}

TEST_F(WorkerTest, AJobTellsItsResultOrItsFailureAndAnEditIsUnsaved) {
  options.training = false;
  start();
  link->start(job::SaveMesh{dir / "a.fbx"});
  EXPECT_TRUE(tells("not a format for meshes"));
  link->start(job::SaveCameras{dir / "a.json"});
  EXPECT_TRUE(tells("saved"));
  EXPECT_FALSE(status.unsaved);
  link->edit(edit::EraseFloaters{});
  EXPECT_TRUE(tells("floaters"));
  EXPECT_TRUE(status.unsaved);
}

TEST_F(WorkerTest, AnEditOfAModelThatIsGoneIsDropped) {
  options.training = false;
  start();
  link->send(command::Restart{});
  link->edit(edit::Crop{CropBox{}});
  link->send(command::Quit{});
  link->send(command::Discard{});  // The new model may have taken a step by now.
  worker->join();
  EXPECT_EQ(session->serial(), 2);
  EXPECT_FALSE(session->model().renderable().crop());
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
  troubles.surfaces_fail = true;
  link->start(job::PickSurface{one_pixel()});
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
  worker->join();
  EXPECT_EQ(session->serial(), 2);
}

TEST_F(WorkerTest, ASavedSnapshotOpensAloneToViewAndWithItsSceneToTrain) {
  start_trained();
  link->send(command::Save{{dir / "a.hlight"}, 1});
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
  ASSERT_TRUE(answers(command::Save{{dir.write("file", "") / "a.hlight"}, 1}, "file"));
  EXPECT_FALSE(status.finished);
  ASSERT_TRUE(after(command::Save{{dir / "new.hlight"}, 1}, [&] { return status.finished; }));
  EXPECT_TRUE(fs::exists(dir / "new.hlight"));
}

TEST_F(WorkerTest, AnAutosaveLastsUntilTheUserSaves) {
  start();
  ASSERT_TRUE(after(command::SetAutosave{0.01}, [&] { return copies() > 0; }));
  ASSERT_TRUE(after(command::Train{false}, [&] { return !status.training; }));
  EXPECT_EQ(copies(), 1);
  EXPECT_TRUE(status.unsaved);
  ASSERT_TRUE(answers(command::Save{{dir / "a.hlight"}, 1}, "saved"));
  EXPECT_EQ(copies(), 0);
}

TEST_F(WorkerTest, TheAutosaveOutlastsAQuitUntilTheLastSaveHasSucceeded) {
  session_options.destination = dir / "a.hlight";
  start();
  ASSERT_TRUE(after(command::SetAutosave{0.001}, [&] { return copies() > 0; }));
  link->send(command::Quit{});
  worker->join();
  EXPECT_EQ(copies(), 1);
  session->save_at_destination();
  EXPECT_EQ(copies(), 0);
}

TEST_F(WorkerTest, AFailureOfUnattendedTrainingEndsTheWorkWithASnapshot) {
  session_options.destination = dir / "a.hlight";
  options.quit_when_trained = true;
  troubles.full_from_step = 3;
  start();
  EXPECT_TRUE(testing::fails_with("the model is saved as", [&] { worker->join(); }));
  EXPECT_EQ(testing::step_of(dir / "a.hlight"), 3);
}

TEST_F(WorkerTest, AFailureOfWatchedTrainingPausesItAndLeavesACopy) {
  troubles.full_from_step = 3;
  start();
  EXPECT_TRUE(tells("the model is saved as"));
  EXPECT_FALSE(status.training || status.finished);
  EXPECT_EQ(copies(), 1);
}

TEST_F(WorkerTest, ASignalEndsAJobAndKeepsTheTraining) {
  start_trained();
  start_endless_job();
  signalled = true;
  EXPECT_TRUE(testing::fails_with("interrupted at step 2", [&] { worker->join(); }));
  EXPECT_EQ(testing::step_of(testing::snapshots_in(dir / "autosave").at(0)), 2);
}

TEST_F(WorkerTest, ARestartThatFailsBringsBackTheModelAndItsView) {
  start_trained();
  ASSERT_TRUE(draws(24, 16, 4));
  troubles.loads_to_fail = 1;
  ASSERT_TRUE(asks(command::Restart{}, Question::kRestart));
  canvas.pixels = 0;
  EXPECT_TRUE(answers(command::Discard{}, "the card is full"));
  EXPECT_EQ(status.stats.step, 2);
  EXPECT_TRUE(status.unsaved);
  EXPECT_TRUE(until([&] { return canvas.pixels > 0; }));
  EXPECT_EQ(troubles.most_models, 1);
}

TEST_F(WorkerTest, ASaveThatWasMeantForTheLastModelSparesItsFile) {
  start_trained();
  link->send(command::Save{{dir / "a.hlight"}, 1});
  link->send(command::Restart{});
  EXPECT_TRUE(answers(command::Save{{dir / "a.hlight"}, 1}, "another model has been opened"));
  EXPECT_EQ(testing::step_of(dir / "a.hlight"), 2);
}

TEST_F(WorkerTest, HaltingEndsAllJobsAndLeavesTheCanvasAlone) {
  start_trained();
  ASSERT_TRUE(draws(12, 8, 4));
  start_endless_job();
  link->start(job::SaveCameras{dir / "a.json"});
  EXPECT_FALSE(worker->halt());
  worker->join();
  EXPECT_TRUE(canvas.holds_model);
  EXPECT_FALSE(fs::exists(dir / "a.json"));
}

}  // namespace
}  // namespace hashlight::live
