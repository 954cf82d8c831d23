#include <algorithm>

#include "math/random.h"
#include "reconstruct/footage.h"
#include "reconstruct/frame_choice.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/video.h"

namespace hashlight::testing {
namespace {

TEST(FootagePhotos, LeaveOutMasksInAnySpelling) {
  const ScratchDir dir;
  for (const char* name : {"1.jpg", "1-mask.png", "2.jpg", "mask_2.png", "mask.jpg"}) {
    dir.write(name, "");
  }
  EXPECT_EQ(find_footage(dir.path()).value_or(Footage{}).photos,
            (std::vector<std::string>{"1.jpg", "2.jpg", "mask.jpg"}));
}

TEST(FrameChoice, GivesDistinctFramesUpToTheLimitWhateverTheVideo) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Random random(seed, 0);
    std::vector<FrameMeasure> frames(random.below(400));
    for (FrameMeasure& frame : frames) {
      frame = {random.uniform(), seed % 3 == 0 ? 0 : std::pow(random.uniform(), seed)};
    }
    const std::size_t limit = 3 + random.below(57);
    const std::vector<int> chosen = choose_frames(frames, static_cast<int>(limit));
    EXPECT_EQ(chosen.size(), std::min(limit, frames.size()));
    EXPECT_EQ(std::ranges::adjacent_find(chosen, std::greater_equal()), chosen.end());
    EXPECT_TRUE(chosen.empty() || (chosen[0] >= 0 && chosen.back() < std::ssize(frames)));
  }
}

TEST(FrameChoice, TakesSharpFramesFromWhereTheCameraMoves) {
  std::vector<FrameMeasure> frames(600);
  for (int i = 0; i < 600; ++i) frames[i] = {i % 4 == 1 ? 9.0 : 1.0, i < 300 ? 0.0 : 5.0};
  const std::vector<int> chosen = choose_frames(frames, 30);
  EXPECT_TRUE(std::ranges::all_of(chosen, [](int frame) { return frame % 4 == 1; }));
  EXPECT_LE(std::ranges::count_if(chosen, [](int frame) { return frame < 300; }), 2);
  EXPECT_GT(chosen.back(), 585);
}

TEST(Footage, AVideoIsKnownByItsContent) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const ScratchDir dir;
  for (const char* container : {"avi", "mpegts", "vob"}) {
    EXPECT_TRUE(is_video(write_tiny_video(dir / container, container))) << container;
  }
  EXPECT_FALSE(is_video(write_tiny_video(dir / "still.mp4", "mp4", 1)));
  EXPECT_FALSE(is_video(dir.write("list", "ffconcat version 1.0\nfile avi\n")));
  const ScopedPath empty(dir.path());
  EXPECT_TRUE(fails_with("install ffmpeg", [&] { is_video(dir / "avi"); }));
}

TEST(Footage, PhotosComeBeforeAVideoBesideThem) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const ScratchDir dir;
  EXPECT_FALSE(find_footage(dir.path()));
  const auto video = write_tiny_video(dir / "clip", "mp4");
  EXPECT_EQ(find_footage(dir.path()).value().path, video);
  write_tiny_video(dir / "other.mkv", "matroska");
  EXPECT_TRUE(fails_with("several videos; name one", [&] { find_footage(dir.path()); }));

  for (const char* name : {"10.JPG", "9.png", "left/1.jpg", ".hidden.jpg", "notes.txt"}) {
    dir.write(std::string("images/") + name, "");
  }
  EXPECT_EQ(find_footage(dir.path()).value().photos,
            (std::vector<std::string>{"images/9.png", "images/10.JPG", "images/left/1.jpg"}));
  EXPECT_TRUE(find_footage(video).value().photos.empty());
}

}  // namespace
}  // namespace hashlight::testing
