#include "session/photo_review.h"

#include "session/fog_session.h"
#include "session/left_out.h"

namespace hashlight {
namespace {

using PhotoState = ReviewedPhoto::State;

class PhotoReviewTest : public ::testing::Test {
 protected:
  testing::ScratchDir dir;
  /// Photos 0 and 5 are held out.
  TestbedSetup setup = testing::fog_setup(testing::write_fog_scene(dir), 5);
};

TEST_F(PhotoReviewTest, OnlyTrainingPhotosAreLeftOutAndNeverAll) {
  EXPECT_EQ(without_photos(setup.scene, {"photos/0.png", "unknown.png"}), setup.scene);
  const auto rest = without_photos(setup.scene, {"photos/0.png", "photos/3.png"});
  EXPECT_EQ(rest->frames.size(), 9U);
  EXPECT_EQ(left_out_of(*rest), PhotoNames{"photos/3.png"});
  PhotoNames all;
  for (const Frame& frame : rest->frames) all.insert(frame.image);
  EXPECT_THROW(without_photos(rest, all), Error);
  for (const char* notes : {"", R"({"left_out": 3})", R"({"left_out": [[], null]})"}) {
    EXPECT_TRUE(noted_left_out({.notes = notes}).empty()) << notes;
  }
}

TEST_F(PhotoReviewTest, WhatNeedsAttentionComesFirst) {
  Scene scene = *without_photos(setup.scene, {"photos/9.png"});
  scene.skipped.insert(scene.skipped.begin(), {"torn.png", "it is damaged"});
  job::PhotoScores scores;
  for (const Frame& frame : scene.frames) scores[frame.image] = 30;
  scores["photos/0.png"] = 5;
  scores["photos/1.png"] = 28;
  scores["photos/2.png"] = 20;
  scores["photos/7.png"] = 12;
  const std::vector<ReviewedPhoto> photos = review_photos(scene, scores);
  std::string order;
  for (const ReviewedPhoto& photo : photos) {
    order += fmt::format("{}{} ", std::filesystem::path(photo.name).stem().string(),
                         "!-?+h"[static_cast<int>(photo.state)]);
    EXPECT_EQ(photo.frame ? scene.frames[*photo.frame].image : photo.name, photo.name);
  }
  EXPECT_EQ(order, "7! 2! 9- torn? 1+ 3+ 4+ 6+ 8+ 0h 5h ");
  EXPECT_EQ(review_photos(scene, {}).front().state, PhotoState::kLeftOut);
}

TEST_F(PhotoReviewTest, ASnapshotKeepsPhotosOutUntilTheyAreTakenBack) {
  Session session(OpenModel(setup), {});
  session.set_budget({.steps = 50});
  session.train(0);
  session.save({dir / "a.hlight"});
  const auto steps_left = session.remaining_budget().steps;
  session.add_photos(without_photos(setup.scene, {"photos/3.png"}));
  EXPECT_TRUE(session.unsaved());
  EXPECT_EQ(session.remaining_budget().steps, steps_left);
  session.save({dir / "a.hlight"});

  const TestbedSetup saved{BackendChoice::kCpu, setup.scene, dir / "a.hlight"};
  EXPECT_EQ(OpenModel(saved).scene()->frames.size(), 9U);
  session.replace(saved);
  EXPECT_EQ(left_out_of(*session.model().scene()), PhotoNames{"photos/3.png"});
  session.add_photos(setup.scene);
  session.save({dir / "a.hlight"});
  EXPECT_EQ(OpenModel(saved).scene()->frames.size(), 10U);
}

}  // namespace
}  // namespace hashlight
