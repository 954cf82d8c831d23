// Flaws planted in the demo scene, which training must find. On the GPU if there is one.
#include <cmath>
#include <cstring>

#include "camera/ray.h"
#include "hashlight/evaluation.h"
#include "math/random.h"
#include "nerf/snapshot/snapshot.h"
#include "support/errors.h"
#include "support/files.h"
#include "train/refiner.h"

namespace hashlight {
namespace {

class Refinement : public ::testing::Test {
 protected:
  std::unique_ptr<Testbed> trained(const std::string& key, int steps, int rate = 1) const {
    auto testbed = std::make_unique<Testbed>(
        TestbedSetup{.scene = flawed,
                     .network = "cpu",
                     .overrides = {"training." + key + "=true",
                                   "training.refine_rate=" + std::to_string(rate)}});
    testbed->set_budget({.steps = steps});
    while (testbed->train(1)) {
    }
    return testbed;
  }

  static constexpr double kAngle = 0.02;
  void turn_cameras() {
    for (Frame& frame : flawed->frames) {
      const Vec3d axis = normalize(random.uniform3().as<double>() - 0.5);
      auto& [x, y, z] = frame.camera.pose.rotation;
      for (Vec3d* column : {&x, &y, &z}) *column = rotate(*column, axis, kAngle);
    }
  }

  PhotoCorrections corrections_of(Testbed& testbed) const {
    testbed.save_snapshot(dir / "a.hlight", false);
    return load_snapshot(dir / "a.hlight").info.corrections;
  }

  const Scene truth = load_scene(testing::demo_dir(), {.downscale = 4});
  const std::shared_ptr<Scene> flawed = std::make_shared<Scene>(truth);
  Random random{3, 0};
  testing::ScratchDir dir;
};

TEST_F(Refinement, TurnsCamerasBackAndASnapshotRemembersThat) {
  turn_cameras();
  const auto testbed = trained("refine_poses", 400, 4);
  testbed->save_snapshot(dir / "a.hlight");
  const Testbed resumed({.scene = flawed, .snapshot = dir / "a.hlight"});

  double before = 0, after = 0;
  for (std::size_t i = 0; i < truth.frames.size(); ++i) {
    const Camera& given = flawed->frames[i].camera;
    const Pose refined = testbed->refined(given).pose;
    EXPECT_EQ(resumed.refined(given).pose.position, refined.position);
    if (truth.frames[i].split != Split::kTrain) {
      // Errors that are random say nothing about a camera between the photos.
      EXPECT_LT(length(refined.rotation.z - given.pose.rotation.z), kAngle / 10);
      continue;
    }
    // Where in the picture the scene's centre is.
    const auto sight = [&](const Pose& pose) {
      return transpose(pose.rotation) *
             normalize(truth.framing.to_dataset({0.5, 0.5, 0.5}) - pose.position);
    };
    before += length(sight(given.pose) - sight(truth.frames[i].camera.pose));
    after += length(sight(refined) - sight(truth.frames[i].camera.pose));
  }
  EXPECT_LT(after, 0.7 * before);
}

TEST_F(Refinement, APoseThatNothingHoldsReturnsToTheGivenOne) {
  std::vector<const Frame*> frames(8);
  for (std::size_t i = 0; i < frames.size(); ++i) frames[i] = &truth.frames[i];
  ModelInfo info;
  info.framing = truth.framing;
  info.corrections[frames[0]->image].set(PhotoTerms::kTurn, {0.002F, -0.002F, 0});
  Refiner refiner(frames, truth, info.framing, info.corrections);
  const auto error = [&] {
    return length(refiner.refined(frames[0]->camera).pose.rotation.z -
                  frames[0]->camera.pose.rotation.z);
  };
  EXPECT_GT(error(), 0.002);
  const std::vector<PhotoTerms> no_gradients(frames.size());
  for (int i = 0; i < 200; ++i)
    refiner.learn(no_gradients, {.poses = true, .samples_per_batch = 1 << 18});
  EXPECT_LT(error(), 1e-5);
}

TEST_F(Refinement, FindsWhichPhotosAreDarker) {
  for (std::size_t i = 0; i < flawed->frames.size(); i += 2) {
    Photo& photo = flawed->frames[i].photo;
    ASSERT_TRUE(photo.format.wide);
    std::vector<std::uint16_t> channels(photo.bytes.size() / 2);
    std::memcpy(channels.data(), photo.bytes.data(), photo.bytes.size());
    for (std::size_t j = 0; j < channels.size(); ++j) {
      if (j % 4 < 3) channels[j] = channels[j] * 4 / 5;
    }
    std::memcpy(photo.bytes.data(), channels.data(), photo.bytes.size());
  }
  const PhotoCorrections corrections = corrections_of(*trained("refine_exposure", 300));
  const double planted = std::log(0.8) / 2;  // Half of the difference goes each way.
  double error = 0;
  for (std::size_t i = 0; i < corrections.size(); ++i) {
    const float log_gain = corrections.at(truth.frames[i].image).value[PhotoTerms::kGain + 1];
    error += std::abs(log_gain / (i % 2 == 0 ? planted : -planted) - 1);
  }
  EXPECT_LT(error / std::ssize(corrections), 0.4);
}

TEST_F(Refinement, ATrialSwitchesItOnOnlyForPosesThatAreOff) {
  const auto tried = [&] {
    Testbed testbed({.scene = flawed,
                     .network = "cpu",
                     .overrides = {"training.pose_trial_steps=160", "training.refine_rate=4",
                                   "training.pose_trial_angle=0.003"}});
    for (int step = 0; step < 162; ++step) testbed.train(0);
    const bool refines = !corrections_of(testbed).empty();
    EXPECT_EQ(load_snapshot(dir / "a.hlight").info.config.training.refine_poses, refines);
    EXPECT_EQ(testbed.take_warnings().size(), refines ? 1 : 0);
    return refines;
  };
  EXPECT_FALSE(tried());
  turn_cameras();
  EXPECT_TRUE(tried());
}

TEST_F(Refinement, GivesHeldOutCamerasTheLensOfTheOthers) {
  const auto testbed = trained("refine_lens", 70);
  const Intrinsics first = testbed->refined(truth.frames.front().camera).intrinsics;
  const Intrinsics held_out = testbed->refined(held_out_frames(truth).front()->camera).intrinsics;
  EXPECT_NE(first.fx, truth.frames.front().camera.intrinsics.fx);
  EXPECT_EQ(held_out.fx, first.fx);
  EXPECT_EQ(held_out.lens.k1, first.lens.k1);
}

TEST_F(Refinement, AppearanceNeedsExtraInputsFromTheStart) {
  const PhotoCorrections corrections = corrections_of(*trained("refine_appearance", 70));
  EXPECT_NE(corrections.at(truth.frames.front().image).value[PhotoTerms::kExtra], 0);
  EXPECT_TRUE(testing::fails_with("start a new one", [&] {
    trained("refine_poses", 0)->configure({"training.refine_appearance=true"});
  }));
}

}  // namespace
}  // namespace hashlight
