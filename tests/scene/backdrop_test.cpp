#include "scene/backdrop.h"

#include <gtest/gtest.h>

#include "image/photo.h"

namespace hashlight {
namespace {

Frame frame_of(Split split, bool has_alpha) {
  Frame frame;
  frame.split = split;
  frame.photo = blank_photo(2, 2);
  frame.photo.has_alpha = has_alpha;
  return frame;
}

TEST(Backdrop, OnlyTrainingPhotosDecideWhetherASceneIsCutOut) {
  Scene scene;
  EXPECT_FALSE(is_cut_out(scene));
  scene.frames = {frame_of(Split::kTest, true), Frame{}};
  EXPECT_FALSE(is_any_photo_cut_out(scene));

  scene.frames = {frame_of(Split::kTrain, true), Frame{}, frame_of(Split::kTest, false)};
  EXPECT_TRUE(is_cut_out(scene));
  scene.frames.push_back(frame_of(Split::kTrain, false));
  EXPECT_FALSE(is_cut_out(scene));
  EXPECT_TRUE(is_any_photo_cut_out(scene));
}

TEST(Backdrop, ACloseUpThatTheObjectFillsLeavesASceneCutOut) {
  Scene scene;
  scene.frames.assign(9, frame_of(Split::kTrain, true));
  scene.frames.push_back(frame_of(Split::kTrain, false));
  EXPECT_TRUE(is_cut_out(scene));
}

}  // namespace
}  // namespace hashlight
