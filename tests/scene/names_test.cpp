// Files under the names that other tools and systems give them.
#include "core/folders.h"
#include "scene_fixture.h"
#include "support/photo_files.h"

namespace hashlight::testing {
namespace {

using FileNames = SceneTest;

TEST_F(FileNames, MatchInEitherUnicodeFormAndAnyCase) {
  const std::vector<std::pair<std::string, std::string>> spellings{{"jard\u00edn", "jardi\u0301n"},
                                                                   {"\ud55c", "\u1112\u1161\u11ab"},
                                                                   {"\u304c", "\u304b\u3099"},
                                                                   {"\u0419", "\u0438\u0306"}};
  for (const auto& [one, other] : spellings) {
    add_photos({fmt::format("1{0}/{0}.png", one), fmt::format("2{0}/{0}.png", other)});
    const Scene scene = load(
        kFocal, {entry(fmt::format("1{0}/{0}.png", other)), entry(fmt::format("2{0}/{0}", one))});
    EXPECT_EQ(scene.frames.size(), 2U) << one;
    EXPECT_FALSE(has_note(scene, "found by name")) << one;
  }
}

TEST_F(FileNames, MasksAreFoundUnderEachUsualName) {
  add_photos({"images/p.jpg"});
  for (const std::string folder :
       {"images/", "masks/", "mask/", "masks/images/", "images/masks/"}) {
    for (const char* name : {"p.jpg.png", "p_mask.png", "p.jpg.mask.png", "p.mask.png", "p.png"}) {
      const auto mask = dir.write(folder + name, plain_png(8, 6));
      const bool is_photo = mask == dir / "images/p.png";
      EXPECT_EQ(load(kFocal, {entry("images/p.jpg")}).frames.at(0).origin.mask,
                is_photo ? "" : mask);
      EXPECT_EQ(photos_in(dir / "images").size(), is_photo ? 2U : 1U) << mask;
      std::filesystem::remove(mask);
    }
  }
}

TEST_F(FileNames, RarerSpellingsOfMasksYieldToTheUsualOnes) {
  const auto found = [&] { return load(kFocal).frames.at(0).origin.mask; };
  for (const char* name : {"a-mask.png", "a Mask.png", "aMask.jpg", "a.png_mask.png", "mask_a.png",
                           "masks/a-mask.png", "masks/mask-a.png.png"}) {
    const auto mask = dir.write(name, plain_png(8, 6));
    EXPECT_EQ(found(), mask);
    std::filesystem::remove(mask);
  }
  add_photos({"masks/a-mask.png", "a_mask.png"});
  EXPECT_EQ(found(), dir / "a_mask.png");
}

TEST_F(FileNames, ARawFileCountsOnlyWithoutADevelopedCopy) {
  add_photos({"a.CR3", "b.NEF", "c_mask.png"});
  EXPECT_EQ(photos_in(dir.path()), (Names{"a.png", "b.NEF", "c_mask.png"}));
}

TEST_F(FileNames, ARawPhotoLiesAsItsCameraDoes) {
  dir.write("p.DNG", encode_dng({0.2F, 0.2F, 0.2F}, 6));
  const auto width = [&](const char* keys) {
    return load(keys, {entry("p")}).frames.at(0).photo.width;
  };
  EXPECT_EQ(width(R"("fl_x": 50)"), 48);
  EXPECT_EQ(width(R"("fl_x": 50, "w": 64, "h": 48)"), 64);
}

}  // namespace
}  // namespace hashlight::testing
