#include <fmt/format.h>

#include "hashlight/image.h"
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

TEST(VideoShots, HdrVideoKeepsItsColours) {
  SKIP_WITHOUT_PROGRAM("ffmpeg");
  const Vec3 color{0.75F, 0.3F, 0.15F};
  for (const std::string transfer : {"arib-std-b67", "smpte2084"}) {
    const ScratchDir dir;
    save_png(dir / "frame.png", {16, 16, std::vector<Rgba>(256, {color, 1})}, {});
    output_of({"ffmpeg",
               {"-loop", "1", "-i", "frame.png", "-frames:v", "3", "-vf",
                "format=gbrp,zscale=tin=iec61966-2-1:pin=bt709:t=" + transfer +
                    ":p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le",
                "-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc",
                "-c:v", "ffv1", "walk.mkv"},
               dir.path()});
    const auto unwatched = [](std::string_view /*stage*/, double /*share*/) {};
    const Shot shot = shots_from_video(dir / "walk.mkv", 3, dir.path(), unwatched).at(0);
    EXPECT_LT(length(load_photo(dir / shot.file).at(8, 8).rgb - color), 0.02) << transfer;
  }
}

}  // namespace
}  // namespace hashlight::testing
