#include "hashlight/video.h"

#include "core/file.h"
#include "support/environment.h"
#include "support/errors.h"
#include "video/demo_model.h"

namespace hashlight::testing {
namespace {

namespace fs = std::filesystem;

TEST(VideoNames, TheNumberReplacesAPatternOrFollowsTheName) {
  EXPECT_EQ(frame_file("%d/out.png", 7), "%d/out_0007.png");
  EXPECT_EQ(frame_file("50% %03d.exr", 7), "50% 007.exr");
  EXPECT_EQ(frame_file("%d.png", 12), "12.png");
  EXPECT_EQ(frame_file("%s%n.png", 1), "%s%n_0001.png");
  EXPECT_EQ(frame_file("%04d.mp4", 7), "%04d.mp4");
}

TEST(VideoOutput, WhatCannotBeWrittenIsRefusedBeforehand) {
  const ScratchDir dir;
  EXPECT_TRUE(fails_with("end the name in", [&] { check_video_writable(dir / "a.gif", {}); }));
  EXPECT_TRUE(fails_with("even", [&] { check_video_writable(dir / "a.mp4", {.width = 33}); }));
  const ScopedPath path(dir.path());
  EXPECT_TRUE(fails_with("apt install ffmpeg", [&] { check_video_writable(dir / "a.mp4", {}); }));
  check_video_writable(dir / "a.png", {.width = 33});
}

class Video : public ::testing::Test {
 protected:
  Picture frame(const char* name, int number) {
    options.first_frame = number;
    options.last_frame = number;
    EXPECT_EQ(render_video(*testbed, path, dir / name, options), 1);
    return picture_of(load_photo(frame_file(dir / name, number)));
  }

  /// Puts a script before ffmpeg on the PATH. It finds the real program in `$ffmpeg`.
  ScopedPath wrap_ffmpeg(const std::string& script) const {
    const std::string head = "#!/bin/sh\nffmpeg='" + find_program("ffmpeg").string() + "'\n";
    fs::permissions(dir.write("bin/ffmpeg", head + script), fs::perms::owner_all);
    return ScopedPath((dir / "bin:").string() + std::getenv("PATH"));
  }

  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(dir.path()), {}); }

  ScratchDir dir;
  std::unique_ptr<Testbed> testbed = rough_demo_model(60);
  CameraPath path = orbit_path({testbed->home_view().pose}, {}, {0, 0, 1}, 2);
  VideoOptions options{.width = 32, .height = 24, .frames_per_second = 3, .shutter = 0};
};

TEST_F(Video, FramesFollowThePathWithBlurFocusAndSmoothing) {
  const auto view_at = [&](double time) {
    return testbed->render(camera_of(path.at(time), 32, 24), options.render);
  };
  const Picture sharp = frame("sharp.png", 3);
  EXPECT_EQ(files(), 1);
  EXPECT_LT(difference(sharp, view_at(1)), 0.002);
  EXPECT_GT(difference(sharp, view_at(0)), 0.02);

  // Exposed over the whole frame, it is nearer to the view halfway than to that at the start.
  options.shutter = 1;
  const Picture blurred = frame("blurred.exr", 3);
  EXPECT_LT(difference(blurred, view_at(1 + 1.0 / 6)), difference(blurred, sharp));
  options.shutter = 0;

  options.smooth_camera = true;
  // Steps this short are nearly straight. A second leaves 2% of a lag, and the first frame 72%.
  options.frames_per_second = 12;
  const Picture trailing = frame("trailing.png", 1);
  EXPECT_LT(2 * difference(trailing, view_at(0.28 / 12)), difference(trailing, view_at(1.0 / 12)));
  options.frames_per_second = 3;
  options.smooth_camera = false;

  for (Keyframe& key : path.keys) key.aperture = 0.3;
  EXPECT_GT(difference(frame("unfocused.png", 3), sharp), 0.02);
  EXPECT_TRUE(fails_with("frames 0 to 5", [&] { frame("late.png", 6); }));
}

TEST_F(Video, BlurEndsOnThePathHoweverFarApartTheFramesAre) {
  options.frames_per_second = 1;
  options.shutter = 0.125F;
  Camera camera = camera_of(path.at(0), 32, 24);
  camera.motion = {path.at(0.125).pose, {.open = 1}};
  EXPECT_LT(difference(frame("blurred.png", 0), testbed->render(camera, options.render)), 0.002);
}

TEST_F(Video, AnMp4OfAnyNameHasTheFramesAndColoursThatWereRendered) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const fs::path file = dir / "-a 'b' \"$c\" %d: e" / "-x:%d.mp4";
  options.background = {0.8F, 0.1F, 0.3F};
  options.crf = 1;
  EXPECT_EQ(render_video(*testbed, path, file, options), 6);
  EXPECT_EQ(output_of({"ffprobe",
                       {"-v", "error", "-count_frames", "-of", "csv=p=0", "-show_entries",
                        "stream=codec_name,width,height,r_frame_rate,nb_read_frames",
                        ffmpeg_file(file)}}),
            std::vector<std::string>{"h264,32,24,3/1,6"});
  output_of({"ffmpeg", {"-i", ffmpeg_file(file), "-frames:v", "1", "decoded.png"}, dir.path()});
  const Picture decoded = picture_of(load_photo(dir / "decoded.png"));
  EXPECT_LT(length(decoded.pixels[0].rgb - options.background), 0.025);
  EXPECT_LT(difference(decoded, frame("plain.png", 0)), 0.05);
}

TEST_F(Video, ColoursAreTaggedByAnFfmpegThatHeedsOnlyTheFrames) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const ScopedPath newer = wrap_ffmpeg(R"(for word; do
  shift
  case $word in -color_primaries | -color_trc | bt709 | iec61966-2-1 | -colorspace) continue ;; esac
  set -- "$@" "$word"
done
exec "$ffmpeg" "$@")");
  render_video(*testbed, path, dir / "a.mp4", options);
  EXPECT_EQ(output_of({"ffprobe",
                       {"-v", "error", "-of", "csv=p=0", "-show_entries",
                        "stream=color_space,color_transfer,color_primaries", "a.mp4"},
                       dir.path()}),
            std::vector<std::string>{"bt709,iec61966-2-1,bt709"});
}

TEST_F(Video, AFailedLastWriteLeavesTheOldFile) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  // Writes past the first block fail, as on a full disk.
  const ScopedPath cramped = wrap_ffmpeg(R"(trap '' XFSZ; ulimit -f 1; exec "$ffmpeg" "$@")");
  for (const char* name : {"a.mp4", "a.mkv"}) {
    const fs::path file = dir.write(name, "old");
    EXPECT_TRUE(fails_with("too large", [&] { render_video(*testbed, path, file, options); }));
    EXPECT_EQ(read_file(file).size(), 3);
  }
}

TEST_F(Video, CancellingLeavesTheOldFileAndNoOther) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const fs::path file = dir.write("a.mp4", "old");
  options.progress = [](std::string_view /*stage*/, double share) {
    if (share > 0.5) throw Cancellation{};
  };
  EXPECT_THROW(render_video(*testbed, path, file, options), Cancellation);
  EXPECT_EQ(read_file(file).size(), 3);
  EXPECT_EQ(files(), 1);
}

}  // namespace
}  // namespace hashlight::testing
