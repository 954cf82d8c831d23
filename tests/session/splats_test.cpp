// A field with splats beside it: their edits, and their snapshot.
#include <gtest/gtest.h>

#include "camera/sub_camera.h"
#include "session/fog_session.h"
#include "session/selected.h"

namespace hashlight::testing {
namespace {

class FieldWithSplats : public ::testing::Test {
 protected:
  FieldWithSplats() { train(40); }

  void train(int steps) {
    session.set_budget({.steps = steps});
    while (session.train(0)) {
    }
  }
  void make_splats() { session.make_splats({.max_splats = 600}); }
  int count() { return session.model().as<SplatModel>()->count(); }
  std::size_t occupied() { return session.model().as<Field>()->occupied_cells().cells.size(); }

  /// Dabs on the middle of the home view.
  void erase() {
    const Camera view = resized(session.model().renderable().home_view(), 101, 101);
    session.apply(edit::EraseDabs{{part_of(view, 50, 50, 1, 1)}, 30});
  }

  /// Selects in the left half of the home view, and returns how much is selected then.
  std::size_t select_left(Reach reach, SelectMode mode = SelectMode::kReplace) {
    const Camera view = resized(session.model().renderable().home_view(), 40, 40);
    const Outline half{{{-9, -9}, {20, -9}, {20, 49}, {-9, 49}}};
    session.apply(edit::Select{mode, edit::Drawn{view, half, reach}});
    return selected();
  }
  std::size_t selected() { return Selected::of(session.selection(), session.model()).count; }

  OpenModel reopened(const job::SaveSnapshot& job) {
    return OpenModel({.backend = BackendChoice::kCpu, .snapshot = session.save(job)});
  }

  static std::ptrdiff_t strays_in(const OpenModel& model) {
    const SplatModel::Region erased = erased_space(model);
    SplatModel all(std::span<const std::uint8_t>(model.as<SplatModel>()->to_bytes()), {});
    return std::ranges::count_if(all.cloud().splats, [&](const Splat& splat) {
      return erased(splat.shape.position.as<double>());
    });
  }

  ScratchDir dir;
  Session session{OpenModel(fog_setup(write_fog_scene(dir))), {}, [](const Message&) {}};
};

TEST_F(FieldWithSplats, TheTimeLeftEndsWithTheSteps) {
  make_splats();
  const double before = session.model().stats().seconds;
  session.set_budget({.steps = 2, .seconds = 1e6});
  ASSERT_TRUE(session.train(0));
  EXPECT_NEAR(session.seconds_left().value_or(0), session.model().stats().seconds - before, 1e-6);
}

TEST_F(FieldWithSplats, OneSnapshotKeepsBothExactlyWithTheirCropBox) {
  make_splats();
  train(5);
  session.apply(edit::Crop{CropBox{{0.1, 0, 0}, {2, 2, 2}}});
  OpenModel again = reopened({dir / "both.hlight"});
  EXPECT_FALSE(session.unsaved());
  ASSERT_TRUE(again.shows_splats());
  const Camera view = again.renderable().home_view();
  for (const bool splats : {true, false}) {
    again.show_splats(splats);
    session.show_splats(splats);
    EXPECT_EQ(again.stats().step, splats ? 5 : 40);
    EXPECT_EQ(again.renderable().crop().value().center.x, 0.1);
    const Picture ours = session.model().renderable().render(view);
    const Picture theirs = again.renderable().render(view);
    EXPECT_TRUE(std::ranges::equal(ours.pixels, theirs.pixels, {}, &Rgba::rgb, &Rgba::rgb));
  }
  EXPECT_EQ(step_of(dir / "both.hlight"), 40) << "a reader that knows no splats gets the field";
}

TEST_F(FieldWithSplats, ACompactSnapshotHasAllSplatsInLessRoom) {
  make_splats();
  train(5);
  EXPECT_EQ(reopened({dir / "small.hlight", false, true}).as<SplatModel>()->count(), count());
  session.save({dir / "full.hlight"});
  EXPECT_LT(splats_in_snapshot(dir / "small.hlight").size(),
            splats_in_snapshot(dir / "full.hlight").size() / 2);
}

TEST_F(FieldWithSplats, ErasingSplatsSparesTheFieldAndIsUndone) {
  session.apply(edit::Reframe{{{Mat3d{}, 3, {1, 2, 3}}}});
  make_splats();
  const int whole = count();
  const std::size_t cells = occupied();
  erase();
  const int left = count();
  EXPECT_LT(left, whole);
  EXPECT_EQ(occupied(), cells);
  session.apply(edit::Undo{});
  EXPECT_EQ(count(), whole);
  EXPECT_FALSE(erased_space(session.model()));
  session.apply(edit::Redo{});
  EXPECT_EQ(count(), left);

  train(30);
  EXPECT_EQ(strays_in(session.model()), 0);
  EXPECT_TRUE(erased_space(reopened({dir / "erased.hlight"})));

  make_splats();
  EXPECT_EQ(count(), left) << "new splats keep out as well";
  session.apply(edit::Undo{});
  EXPECT_EQ(count(), left) << "the old ones do not join them";
}

TEST_F(FieldWithSplats, TheFieldsErasuresCarryOver) {
  make_splats();
  const int whole = count();
  const std::size_t cells = occupied();
  session.show_splats(false);
  erase();
  EXPECT_LT(occupied(), cells);
  EXPECT_LT(count(), whole);
  session.apply(edit::Undo{});
  EXPECT_EQ(occupied(), cells);
  EXPECT_EQ(count(), whole);

  session.apply(edit::Redo{});
  train(20);
  ASSERT_TRUE(erased_space(reopened({dir / "erased.hlight"})));
  make_splats();
  train(30);
  EXPECT_EQ(strays_in(session.model()), 0);
}

TEST_F(FieldWithSplats, ASelectionFollowsTheFrameAndChangesNothingUntilItIsRemoved) {
  session.save({dir / "whole.hlight"});
  const std::size_t whole = occupied(), surface = select_left(Reach::kSurface);
  const std::size_t left = select_left(Reach::kThrough);
  EXPECT_GT(surface, 0);
  EXPECT_LT(surface, left);
  EXPECT_EQ(select_left(Reach::kSurface, SelectMode::kSubtract), left - surface);
  session.apply(edit::Undo{});
  EXPECT_EQ(selected(), left);
  session.apply(edit::Select{SelectMode::kInvert});
  EXPECT_EQ(selected(), whole - left);
  EXPECT_EQ(occupied(), whole);

  session.apply(edit::Reframe{{{{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, 4, {1, 2, 3}}}});
  EXPECT_EQ(select_left(Reach::kThrough), left);
  session.apply(edit::EraseSelection{});
  EXPECT_EQ(occupied(), whole - left);
  EXPECT_TRUE(session.selection().empty());
  session.apply(edit::Undo{});
  EXPECT_EQ(occupied(), whole);
  EXPECT_EQ(selected(), left);
  session.apply(edit::Redo{});
  train(40);
  EXPECT_EQ(select_left(Reach::kThrough), 0) << "training does not fill it again";
}

TEST_F(FieldWithSplats, NotAllSplatsCanBeRemoved) {
  make_splats();
  session.apply(edit::Select{});
  EXPECT_THROW(session.apply(edit::EraseSelection{}), Error);
  EXPECT_EQ(selected(), count());
}

TEST_F(FieldWithSplats, ErasuresOfEveryKindAreUndoneAfterReopening) {
  make_splats();
  std::vector<std::pair<std::size_t, int>> before{{occupied(), count()}};
  erase();
  before.emplace_back(occupied(), count());
  const std::size_t removed = select_left(Reach::kThrough);
  session.apply(edit::EraseSelection{});
  EXPECT_EQ(count(), before.back().second - removed);
  before.emplace_back(occupied(), count());
  session.show_splats(false);
  erase();

  Session again(reopened({dir / "erased.hlight"}), {}, [](const Message&) {});
  ASSERT_EQ(again.steps_to_undo(), 3);
  for (; !before.empty(); before.pop_back()) {
    again.apply(edit::Undo{});
    EXPECT_EQ(again.model().as<Field>()->occupied_cells().cells.size(), before.back().first);
    EXPECT_EQ(again.model().as<SplatModel>()->count(), before.back().second);
  }
  EXPECT_FALSE(erased_space(again.model()));
}

TEST_F(FieldWithSplats, SplatsWithoutAFieldKeepTheirUndoToo) {
  make_splats();
  const int whole = count();
  session.model().as<SplatModel>()->save(dir / "alone.ply");
  session.replace({.backend = BackendChoice::kCpu, .snapshot = dir / "alone.ply"});
  select_left(Reach::kThrough);
  session.apply(edit::EraseSelection{});
  session.replace({.backend = BackendChoice::kCpu, .snapshot = session.save({dir / "a.hlight"})});
  EXPECT_LT(count(), whole);
  session.apply(edit::Undo{});
  EXPECT_EQ(count(), whole);
}

TEST_F(FieldWithSplats, BothComeBackIfAnotherModelDoesNotOpen) {
  make_splats();
  const int whole = count();
  session.show_splats(false);
  Session kept(std::move(session.model()), {.autosave_folder = dir / "autosave"});
  kept.apply(edit::Crop{});
  EXPECT_THROW(kept.replace({.snapshot = dir.write("bad.hlight", "no")}), Error);
  ASSERT_TRUE(kept.model().has_field_and_splats());
  EXPECT_FALSE(kept.model().shows_splats());
  EXPECT_EQ(kept.model().as<SplatModel>()->count(), whole);
}

TEST(Surroundings, AreAllButTheSubject) {
  const TestbedSetup setup{
      .backend = BackendChoice::kCpu,
      .scene = std::make_shared<Scene>(load_scene(demo_dir(), {.downscale = 8})),
      .overrides = {"training.batch_size=4096", "marching.occupancy_resolution=32"}};
  Session session(OpenModel(setup), {}, [](const Message&) {});
  session.set_budget({.steps = 100});
  while (session.train(0)) {
  }
  session.apply(edit::Select{.what = edit::Surroundings{}});
  EXPECT_LT(Selected::of(session.selection(), session.model()).count,
            session.model().as<Field>()->occupied_cells().cells.size());
  EXPECT_TRUE(session.selection().contains({40, 0, 0}));
}

}  // namespace
}  // namespace hashlight::testing
