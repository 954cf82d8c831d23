#include "session/session.h"

#include "cli/process.h"
#include "nerf/snapshot/snapshot.h"
#include "session/fog_session.h"
#include "support/environment.h"
#include "support/errors.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

class SessionTest : public ::testing::Test {
 protected:
  // A model that cannot go where it should goes into the working folder.
  SessionTest() { fs::current_path(dir.path()); }
  ~SessionTest() override { fs::current_path(first_folder); }

  Session& start(std::optional<fs::path> destination, int steps) {
    const auto load = troubled_loader(troubles);
    session.emplace(OpenModel(setup, load(setup)),
                    SessionOptions{.destination = std::move(destination),
                                   .autosave_folder = dir / "autosave",
                                   .load = load},
                    [this](const Message& message) { told += message.text + '\n'; });
    for (int step = 0; step < steps; ++step) session->train(0);
    return *session;
  }

  const fs::path first_folder = fs::current_path();
  ScratchDir dir;
  TestbedSetup setup = fog_setup(write_fog_scene(dir));
  Troubles troubles;
  std::string told;
  std::optional<Session> session;
};

TEST_F(SessionTest, AFailureOfTrainingSavesAtTheDestinationAndSaysSo) {
  troubles.full_from_step = 2;
  start("a.hlight", 2);
  EXPECT_TRUE(
      fails_with("smaller network; the model is saved as a.hlight", [&] { session->train(0); }));
  EXPECT_EQ(step_of("a.hlight"), 2);
}

TEST_F(SessionTest, WithoutADestinationItSavesAmongTheAutosaves) {
  troubles.full_from_step = 2;
  start(std::nullopt, 2);
  EXPECT_TRUE(fails_with((dir / "autosave/fog_").string(), [&] { session->train(0); }));
  ASSERT_EQ(snapshots_in("autosave").size(), 1);
  EXPECT_EQ(step_of(snapshots_in("autosave")[0]), 2);
}

TEST_F(SessionTest, ACompactSnapshotReplacesACompactOriginalButNoFullOne) {
  start("full.hlight", 2).save_at_destination();
  session->save({.file = "small.hlight", .compact = true});
  EXPECT_LT(3 * fs::file_size("small.hlight"), fs::file_size("full.hlight"));
  EXPECT_TRUE(
      fails_with("no compact form", [&] { session->save({.file = "a.ingp", .compact = true}); }));
  setup.snapshot = "full.hlight";
  EXPECT_TRUE(fails_with("would replace the full one", [&] {
    start(std::nullopt, 0).save({.file = dir / "full.hlight", .compact = true});
  }));
  setup.snapshot = "small.hlight";
  start(std::nullopt, 1).save({.file = "small.hlight", .compact = true});
  EXPECT_EQ(step_of("small.hlight"), 3);
}

TEST_F(SessionTest, OnlyTheFinalSnapshotIsCompact) {
  session.emplace(OpenModel(setup), SessionOptions{.destination = "a.hlight", .compact = true},
                  [](const Message&) {});
  session->train(0);
  session->checkpoint_every(0);
  EXPECT_FALSE(is_compact_snapshot("a.hlight"));
  EXPECT_TRUE(fails_with("saved as a.hlight", [&] { session->end_interrupted(); }));
  EXPECT_FALSE(is_compact_snapshot("a.hlight"));
  EXPECT_TRUE(is_compact_snapshot(session->save_at_destination()));
}

TEST_F(SessionTest, AModelThatLearntNothingReplacesNoSnapshot) {
  start("a.hlight", 2).save_at_destination();
  troubles.full_from_step = 0;
  start("a.hlight", 0);
  EXPECT_TRUE(fails_with("autosave", [&] { session->train(0); }));
  EXPECT_EQ(step_of("a.hlight"), 2);
}

TEST_F(SessionTest, AFailedLastSaveGoesToTheWorkingFolder) {
  start("gone/a.hlight", 2);
  dir.write("gone", "a file");
  EXPECT_TRUE(fails_with("the model is saved as fog.hlight instead",
                         [&] { session->save_at_destination(); }));
  EXPECT_EQ(step_of("fog.hlight"), 2);
}

TEST_F(SessionTest, TheOldModelGoesBeforeTheNewOneIsBuilt) {
  start("a.hlight", 2).replace(setup);
  EXPECT_EQ(troubles.most_models, 1);
  EXPECT_EQ(session->model().stats().step, 0);
  EXPECT_EQ(session->serial(), 2);
  EXPECT_FALSE(session->unsaved() || session->has_destination());
  EXPECT_TRUE(snapshots_in("autosave").empty());
}

TEST_F(SessionTest, TheOldModelComesBackWithTheRestOfItsBudgetIfTheNewOneFails) {
  start(std::nullopt, 0).set_budget({.steps = 3});
  session->train(0);
  session->apply(edit::Crop{CropBox{{1, 2, 3}}});
  troubles.loads_to_fail = 1;
  EXPECT_TRUE(fails_with("the card is full", [&] { session->replace(setup); }));
  EXPECT_EQ(session->serial(), 1);
  EXPECT_EQ(session->model().stats().step, 1);
  EXPECT_EQ(session->model().renderable().crop().value().center.z, 3);
  EXPECT_TRUE(session->unsaved());
  EXPECT_TRUE(session->train(0));
  EXPECT_FALSE(session->train(0));

  troubles.loads_to_fail = 2;
  EXPECT_TRUE(fails_with("it is saved as", [&] { session->replace(setup); }));
  ASSERT_EQ(snapshots_in("autosave").size(), 1);
  EXPECT_EQ(step_of(snapshots_in("autosave")[0]), 3);
}

TEST_F(SessionTest, ACropIsUndoneAndRedoneAroundACancelledErasure) {
  const Renderable& model = start(std::nullopt, 0).model().renderable();
  session->apply(edit::Crop{CropBox{{1, 2, 3}}});
  EXPECT_THROW(session->apply(edit::EraseDabs{{pinhole_view(model.home_view(), 1, 1)}},
                              [](std::string_view, double) { throw Cancellation(); }),
               Cancellation);
  session->apply(edit::Undo{});
  EXPECT_TRUE(model.crop());
  session->apply(edit::Undo{});
  EXPECT_FALSE(model.crop());
  session->apply(edit::Redo{});
  EXPECT_EQ(model.crop().value().center.y, 2);
}

TEST_F(SessionTest, NoNumberedFileOfAJobReplacesAPhoto) {
  start(std::nullopt, 0);
  fs::create_symlink(dir / "fog/photos/1.png", "s_0007.png");
  const CameraPath path = orbit_path({{{}, {0, 0, 3}}}, {}, {0, 1, 0});
  for (const Job& job : {Job(job::SaveVolume{"s.png", 16}), Job(job::SaveVideo{"s.png", path})}) {
    EXPECT_TRUE(fails_with("s_0007.png: is part of the scene", [&] { session->run(job); }));
  }
  EXPECT_FALSE(fs::exists("s_0000.png"));
}

/// An orange wall that is nothing but a `Renderable`. Refinement moves every camera by 100 along x.
class Wall final : public Renderable {
 public:
  const DeviceInfo& device() const override { return device_; }
  const Framing& framing() const override { return framing_; }
  const Camera& home_view() const override { return home_; }
  CropBox bounds() const override { return {}; }
  Camera refined(const Camera& camera) const override {
    Camera moved = camera;
    moved.pose.position.x += 100;
    return moved;
  }
  Picture render(const Camera& camera, const RenderOptions& /*options*/) override {
    return {camera.intrinsics.width, camera.intrinsics.height,
            std::vector<Rgba>(look(camera), {{1, 0.5F, 0}, 1})};
  }
  SurfaceMap render_surface(const Camera& camera, const RenderOptions& /*options*/) override {
    const std::size_t count = look(camera);
    return {camera.intrinsics.width, camera.intrinsics.height, std::vector<float>(count, 1),
            std::vector<Vec3d>(count), std::vector<Vec3>(count)};
  }
  DepthMap render_depth(const Camera& /*camera*/) override { return {}; }
  std::unique_ptr<SharedTexture> share_texture(unsigned /*name*/) override { return nullptr; }
  void render(const Camera& /*camera*/, const RenderOptions& /*options*/,
              SharedTexture& /*texture*/) override {}
  FrameStats time_frame(const Camera& /*camera*/, const RenderOptions& /*options*/) override {
    return {};
  }
  const std::optional<CropBox>& crop() const override { return crop_; }
  void set_crop(const std::optional<CropBox>& crop) override { crop_ = crop; }

  std::vector<double> seen_from;  ///< The x of each camera.

 private:
  std::size_t look(const Camera& camera) {
    seen_from.push_back(camera.pose.position.x);
    return static_cast<std::size_t>(camera.intrinsics.width) * camera.intrinsics.height;
  }

  DeviceInfo device_{"cpu", "wall"};
  Framing framing_;
  Camera home_{{8, 6, 8, 8, 4, 3, {}}, {}};
  std::optional<CropBox> crop_;
};

TEST_F(SessionTest, EveryKindOfScreenshotIsRefinedOnce) {
  Session wall({setup, std::make_unique<Wall>()}, {}, [](const Message&) {});
  const Camera home = wall.model().renderable().home_view();
  wall.run(job::Screenshots{
      .folder = "out",
      .views = {{home, "a.png", "a.depth.exr"}, {home, "b.exr", "", "b.normals.exr"}},
      .width = 4});
  EXPECT_EQ(wall.model().as<Wall>()->seen_from, std::vector<double>(4, 100));
  EXPECT_EQ(load_photo("out/b.normals.exr").height, 3);
}

TEST_F(SessionTest, AModelThatOnlyRendersIsScoredAndFilmedButNotMeshedOrSaved) {
  Session wall({fog_setup(dir / "fog", 5), std::make_unique<Wall>()}, {}, [](const Message&) {});
  EXPECT_GT(std::get<Score>(wall.run(job::Evaluate{})).psnr, 50);
  wall.run(job::SaveVideo{"f.png",
                          orbit_path({{{}, {0, 0, 3}}}, {}, {0, 1, 0}),
                          {.width = 4, .height = 4, .last_frame = 1}});
  EXPECT_TRUE(fs::exists("f_0001.png"));
  wall.run(job::SaveReport{"report.json"});
  EXPECT_TRUE(contains(read_text("report.json"), "photos/5.png"));
  EXPECT_TRUE(fails_with("cannot be meshed", [&] { wall.run(job::SaveMesh{"a.glb"}); }));
  EXPECT_TRUE(fails_with("cannot be saved", [&] { wall.save({"a.hlight"}); }));
}

}  // namespace
}  // namespace hashlight::testing
