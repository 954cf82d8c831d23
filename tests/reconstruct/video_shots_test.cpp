#include <fmt/format.h>

#include "reconstruct/shots.h"
#include "support/encode.h"
#include "support/environment.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

/// Stands in for an ffmpeg that lacks one spelling of an option. It writes three frames.
constexpr const char* kFfmpegWithout = R"script(#!/bin/sh
case "$*" in
  *{0}*) echo "Unrecognized option '{0}'."; exit 1 ;;
  *-version) ;;
  *passthrough*pipe:1) head -c 1000000 /dev/zero ;;
  *passthrough*) for n in 1 2 3; do cp ../frame.png $n.jpg; done ;;
esac
)script";

TEST(VideoShots, FramesComeFromAnOldFfmpegAndFromANewOne) {
  for (const char* missing : {"-fps_mode", "-vsync"}) {
    const ScratchDir dir;
    const auto install = [&](const std::string& name, const std::string& script) {
      std::filesystem::permissions(dir.write("bin/" + name, script),
                                   std::filesystem::perms::owner_all);
    };
    install("ffmpeg", fmt::format(fmt::runtime(kFfmpegWithout), missing));
    install("ffprobe", "#!/bin/sh\necho 3");
    const ScopedPath path((dir / "bin:").string() + std::getenv("PATH"));
    dir.write("frame.png", plain_png(16, 8));
    std::filesystem::create_directory(dir / "images");
    const auto unwatched = [](std::string_view /*stage*/, double /*share*/) {};
    EXPECT_EQ(shots_from_video(dir / "walk.mp4", 3, dir / "images", unwatched).size(), 3);
  }
}

}  // namespace
}  // namespace hashlight::testing
