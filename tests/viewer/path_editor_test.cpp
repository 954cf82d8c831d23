#include "viewer/state/path_editor.h"

#include <gtest/gtest.h>

#include "math/random.h"

namespace hashlight::viewer {
namespace {

class PathEditorTest : public ::testing::Test {
 protected:
  void add_keys(int count) {
    for (int key = 0; key < count; ++key) {
      navigation.turn({0.2F, 0.05F});
      editor.add_key();
      editor.path.commit(history);
    }
  }

  Navigation navigation{
      {{80, 60, 70, 70, 40, 30, {}}, {{{1, 0, 0}, {0, 0, 1}, {0, -1, 0}}, {0, -4, 0}}}, {}};
  PathEditor editor{navigation};
  History history;
};

TEST_F(PathEditorTest, ANewKeyFollowsTheSelectedOneAndThePathMeetsIt) {
  add_keys(3);
  editor.go_to_key(0);
  navigation.zoom(2);
  const Vec3d position = navigation.pose().position;
  editor.add_key();
  EXPECT_EQ(editor.selected(), 1);
  EXPECT_DOUBLE_EQ(editor.get().seconds(), 6);
  editor.seek(5);
  editor.seek(2);
  EXPECT_LT(length(navigation.pose().position - position), 1e-9);
}

TEST_F(PathEditorTest, ADragIsUndoneAtOnce) {
  add_keys(3);
  for (const double time : {2.5, 3.0, 99.0}) editor.slide_key(1, time);
  editor.path.commit(history);
  EXPECT_DOUBLE_EQ(editor.time_of(1), 4 - PathEditor::kShortestGap);
  editor.path.take(history.undo());
  EXPECT_DOUBLE_EQ(editor.time_of(1), 2);
  editor.path.take(history.undo());
  EXPECT_EQ(editor.count(), 2);
  editor.path.take(history.redo());
  EXPECT_EQ(editor.count(), 3);
}

TEST_F(PathEditorTest, PlayingStopsAtTheEndButALoopGoesOn) {
  add_keys(2);
  editor.set_playing(true);
  editor.advance(3);
  EXPECT_FALSE(editor.playing());
  editor.make_orbit();
  editor.set_playing(true);
  editor.advance(editor.get().seconds() + 1);
  EXPECT_TRUE(editor.playing());
  EXPECT_NEAR(editor.playhead(), 1, 1e-9);
}

TEST_F(PathEditorTest, NoEditsPutTheKeysOutOfOrder) {
  Random random(11, 0);
  const auto below = [&](int limit) { return static_cast<int>(random.uniform() * limit); };
  const std::function<void()> edits[] = {
      [&] { add_keys(1); },
      [&] { editor.remove_key(); },
      [&] { editor.split(); },
      [&] { editor.set_key_to_view(); },
      [&] { editor.seek(below(200) / 10.0); },
      [&] { editor.go_to_key(below(9) - 2); },
      [&] { editor.slide_key(below(9), below(200) / 10.0); },
      [&] { editor.set_gap(below(9), below(30) / 10.0); },
      [&] { editor.path.edit().loop = below(2) == 0; },
      [&] { history.can_undo() ? editor.path.take(history.undo()) : editor.make_orbit(); }};
  for (int step = 0; step < 2000; ++step) {
    edits[below(std::size(edits))]();
    editor.path.commit(history);
    for (int key = 1; key < editor.count(); ++key) {
      ASSERT_GT(editor.time_of(key), editor.time_of(key - 1));
    }
    ASSERT_GT(editor.get().closing_seconds, 0);
    ASSERT_LT(editor.selected(), std::max(editor.count(), 1));
  }
}

}  // namespace
}  // namespace hashlight::viewer
