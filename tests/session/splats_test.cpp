// A field with splats beside it: their edits, and their snapshot.
#include <gtest/gtest.h>

#include "camera/sub_camera.h"
#include "session/fog_session.h"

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

}  // namespace
}  // namespace hashlight::testing
