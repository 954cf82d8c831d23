#include "session/photo_source.h"

#include "session/fog_session.h"

namespace hashlight::testing {
namespace {

class PhotoSourceTest : public ::testing::Test {
 protected:
  PhotoSourceTest() {
    std::filesystem::create_directory(dir / "job");
    std::filesystem::rename(write_fog_scene(dir), dir / "job/fog");
    OpenModel model(fog_setup(dir / "job/fog", 5));
    model.note_photos({.holdout = 5});
    Session session(std::move(model), {}, [](const Message&) {});
    session.run(job::SaveSnapshot{.file = dir / "job/small.hlight", .compact = true});
    session.save({dir / "job/a.hlight"});
  }

  static OpenModel open_alone(const std::filesystem::path& snapshot) {
    return OpenModel({.backend = BackendChoice::kCpu, .snapshot = snapshot});
  }
  std::optional<PhotoSource> source_of(const char* snapshot) const {
    return find_photo_source(open_alone(dir / snapshot).workspace(), dir / snapshot);
  }

  ScratchDir dir;
};

TEST_F(PhotoSourceTest, IsFoundWhenTheSnapshotOrTheWholeFolderHasMoved) {
  EXPECT_FALSE(source_of("job/small.hlight")) << "it is meant for others";
  std::filesystem::copy(dir / "job/a.hlight", dir / "alone.hlight");
  EXPECT_TRUE(
      std::filesystem::equivalent(source_of("alone.hlight").value().scene, dir / "job/fog"));

  std::filesystem::rename(dir / "job", dir / "moved");
  const PhotoSource moved = source_of("moved/a.hlight").value();
  EXPECT_TRUE(moved.is_there && std::filesystem::equivalent(moved.scene, dir / "moved/fog"));
  EXPECT_EQ(moved.options.holdout, 5);
  EXPECT_FALSE(source_of("alone.hlight").value().is_there);
}

TEST_F(PhotoSourceTest, ADamagedNoteCountsAsNone) {
  for (const char* notes : {"", "[1]", R"({"photos": 3})", R"({"photos": {"path": "a"}})"}) {
    Workspace workspace{.notes = notes};
    note_way_to_photos(workspace, dir / "a.hlight");
    EXPECT_FALSE(find_photo_source(workspace, dir / "a.hlight")) << notes;
  }
}

TEST_F(PhotoSourceTest, AddingThePhotosLosesNoUnsavedEdit) {
  Session session(open_alone(dir / "job/a.hlight"), {.autosave_folder = dir / "autosave"});
  const WorldFrame doubled{{.scale = 2}};
  session.apply(edit::Reframe{doubled});
  session.apply(edit::Crop{CropBox{{1, 0, 0}}});
  session.add_photos(fog_setup(dir / "job/fog", 5).scene);
  EXPECT_TRUE(session.model().can_train() && session.unsaved());
  EXPECT_EQ(session.model().frame(), doubled);
  EXPECT_EQ(session.model().renderable().crop().value().center.x, 1);
}

TEST_F(PhotoSourceTest, ErasuresAreUndoneAfterReopening) {
  const auto occupied = [](Session& session) {
    return session.model().as<Testbed>()->occupied_cells().cells.size();
  };
  Session session(OpenModel(fog_setup(dir / "job/fog")), {}, [](const Message&) {});
  session.train(0);
  Testbed& field = *session.model().as<Testbed>();
  std::vector<OccupancyCell> cut = field.occupied_cells().cells;
  std::erase_if(cut, [](const OccupancyCell& cell) { return cell.at.x < 8 || cell.at.x > 11; });
  field.erase(cut);
  const std::size_t whole = occupied(session);
  session.apply(edit::EraseFloaters{{.max_share = 0.4F}});
  ASSERT_LT(occupied(session), whole);
  session.save({dir / "b.hlight"});

  Session later(open_alone(dir / "b.hlight"), {});
  ASSERT_EQ(later.steps_to_undo(), 1);
  later.apply(edit::Undo{});
  EXPECT_EQ(occupied(later), whole);
}

}  // namespace
}  // namespace hashlight::testing
