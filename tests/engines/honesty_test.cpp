// Scores and warnings that tell the truth about a model.
#include "engines/nerf_engine.h"
#include "hashlight/meshing.h"
#include "hashlight/training_record.h"
#include "math/random.h"
#include "session/views.h"
#include "support/engine_contract.h"

namespace hashlight::testing {
namespace {

class Honesty : public ::testing::Test {
 protected:
  static std::vector<View> views_of(const Scene& of) {
    std::vector<View> views;
    for (const Frame* frame : held_out_frames(of)) views.push_back(view_of(*frame));
    return views;
  }

  static std::string warnings_of(Trainable& model) {
    std::string text;
    for (const std::string& line : model.take_warnings()) text += line + '\n';
    return text;
  }

  static ::testing::AssertionResult warns(Trainable& model, std::string_view words) {
    const std::string text = warnings_of(model);
    return ::testing::AssertionResult(text.find(words) != std::string::npos) << text;
  }

  void shuffle_poses() const {
    Random random(1, 0);
    for (std::uint32_t i = 1; scene->frames[i].split == Split::kTrain; ++i) {
      std::swap(scene->frames[i].camera.pose, scene->frames[random.below(i)].camera.pose);
    }
  }

  const std::shared_ptr<Scene> scene =
      std::make_shared<Scene>(load_scene(demo_dir(), {.downscale = 8}));
  const std::filesystem::path released = source_dir() / "tests/nerf/data/demo-v1.hlight";
  ScratchDir dir;
};

TEST_F(Honesty, TrainedPhotosAreNotScoredAfterMovingAndDownscaling) {
  const auto model = NerfEngine::make(
      std::make_shared<Scene>(load_scene(demo_dir() / "transforms_train.json", {8, 4})));
  train_for(*model, 1);
  model->save_snapshot(dir / "a.hlight");
  std::filesystem::copy(demo_dir(), dir / "moved", std::filesystem::copy_options::recursive);
  const auto moved =
      std::make_shared<Scene>(load_scene(dir / "moved/transforms_train.json", {5, 2}));
  const auto resumed = NerfEngine::open(dir / "a.hlight", moved);
  EXPECT_EQ(warnings_of(*resumed), "");

  const HeldOutViews held_out = verify_held_out(*resumed, views_of(*moved));
  for (std::size_t i = 0; i < held_out.views.size(); ++i) {
    EXPECT_EQ(held_out.views[i].photo == nullptr, i % 2 == 1) << i;
  }
  EXPECT_EQ(held_out.trained_on, std::ssize(held_out.views) / 2);
  EXPECT_TRUE(held_out.verified);
  EXPECT_EQ(held_out.warnings.size(), 1U);
  EXPECT_EQ(std::ssize(evaluate(*resumed, held_out.views, {.render = {.step_scale = 64}}).views),
            std::ssize(held_out.views) - held_out.trained_on);
}

TEST_F(Honesty, APhotoIsKnownByAnyTwoOfNamePoseAndContent) {
  TrainingRecord record;
  record.add({1, 2, 3});
  for (const PhotoId same : {PhotoId{9, 2, 3}, {1, 9, 3}, {1, 2, 9}})
    EXPECT_TRUE(record.contains(same));
  for (const PhotoId other : {PhotoId{1, 9, 9}, {9, 2, 9}, {9, 9, 3}})
    EXPECT_FALSE(record.contains(other));
}

TEST_F(Honesty, TheScoresOfAReleasedSnapshotStayUnverified) {
  const auto model = NerfEngine::open(released, scene);
  train_for(*model, 1);
  EXPECT_EQ(warnings_of(*model), "");
  model->save_snapshot(dir / "a.hlight");
  const HeldOutViews held_out =
      verify_held_out(*NerfEngine::open(dir / "a.hlight", nullptr), views_of(*scene));
  EXPECT_FALSE(held_out.verified);
  EXPECT_EQ(held_out.trained_on, 0);
  EXPECT_NE(held_out.warnings.at(0).find("unknown"), std::string::npos);
}

TEST_F(Honesty, ASnapshotWarnsOfAnotherSceneButNotOfNewPhotos) {
  const auto new_photos =
      std::make_shared<Scene>(load_scene(demo_dir() / "transforms_test.json", {.downscale = 8}));
  EXPECT_EQ(warnings_of(*NerfEngine::open(released, new_photos)), "");
  for (Frame& frame : scene->frames) frame.camera.pose.position += {0, 0, 1};
  EXPECT_TRUE(warns(*NerfEngine::open(released, scene), "another scene"));
}

TEST_F(Honesty, AHealthyRunIsNotWarnedOfAtAnyLengthOrCrop) {
  const auto model = NerfEngine::make(scene);
  model->set_crop(CropBox{.size = {0.1, 0.1, 0.1}});
  for (const int steps : {1, 9, 40, 150}) {
    train_for(*model, steps);
    EXPECT_EQ(warnings_of(*model), "");
  }
  EXPECT_TRUE(model->crop().has_value());
}

TEST_F(Honesty, AWildLearningRateIsWarnedOf) {
  const auto model = NerfEngine::make(scene, {"optimizer.learning_rate=5"});
  train_for(*model, 200);
  EXPECT_TRUE(warns(*model, "learning rate"));
}

TEST_F(Honesty, ShuffledPosesAreWarnedOf) {
  shuffle_poses();
  const auto model = NerfEngine::make(scene);
  train_for(*model, 200);
  EXPECT_TRUE(warns(*model, "wrong camera poses"));
}

TEST_F(Honesty, MisspeltKeysOfAConfigAreWarnedOf) {
  const auto opened = [&](const std::string& blocks) {
    const auto file = dir.write("a.json", R"({"parent": "cpu", )" + blocks + "}");
    return std::make_unique<Testbed>(TestbedSetup{.scene = scene, .network = file.string()});
  };
  EXPECT_TRUE(warns(*opened(R"("encoding": {"n_level": 4})"), "a.json: encoding.n_level has no"));
  EXPECT_TRUE(warns(*opened(R"("optimizer": {"nested": {"lr": 1}})"), "optimizer.nested.lr"));
  EXPECT_EQ(warnings_of(*opened(R"("optimizer": {"otype": "Adam"})")), "");
}

TEST_F(Honesty, ADecayWithoutABudgetIsExplainedOnce) {
  const auto model = NerfEngine::make(scene, {"optimizer.decay=0.5"});
  model->train(0);
  EXPECT_TRUE(warns(*model, "training.open_average"));
  model->train(0);
  EXPECT_EQ(warnings_of(*model), "");
}

TEST_F(Honesty, TheLeastCutOffIsTheModels) {
  EXPECT_EQ(NerfEngine::make(scene, {"marching.min_transmittance=0.25"})->least_transmittance(),
            0.25F);
}

TEST_F(Honesty, MeshesAreFusedThroughRefinedCameras) {
  static constexpr Vec3d kError{8, 0, 0};
  struct Correcting : Testbed {
    using Testbed::Testbed;
    Camera refined(const Camera& given) const override {
      return {given.intrinsics, {given.pose.rotation, given.pose.position - kError}};
    }
  };
  const MeshOptions options{{.resolution = 24, .views = 6}, 0, 0};
  const Mesh expected = make_mesh(*NerfEngine::open(released, nullptr), scene.get(), options);
  for (Frame& frame : scene->frames) frame.camera.pose.position += kError;
  Correcting correcting({.snapshot = released});
  EXPECT_EQ(make_mesh(correcting, scene.get(), options).faces, expected.faces);
}

}  // namespace
}  // namespace hashlight::testing
