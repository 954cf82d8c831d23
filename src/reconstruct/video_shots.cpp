// ffmpeg decodes the video twice: small, to measure every frame, then whole, to write the chosen.
#include <algorithm>
#include <charconv>

#include "core/fail.h"
#include "core/folders.h"
#include "core/subprocess.h"
#include "hashlight/image.h"
#include "reconstruct/frame_choice.h"
#include "reconstruct/shots.h"

namespace hashlight {
namespace {

namespace fs = std::filesystem;

/// The option that says whether frames are repeated and dropped. ffmpeg 5.1 renamed it.
const char* frame_rate_option() {
  try {
    Subprocess({"ffmpeg", {"-fps_mode", "passthrough", "-version"}}).finish();
    return "-fps_mode";
  } catch (const ProgramFailure&) {
    return "-vsync";
  }
}

/// Passes each frame of the first video stream, turned upright, through `filter` to `output`.
Command decoder(const fs::path& video, const std::string& filter,
                std::initializer_list<std::string> output) {
  Command command{.program = "ffmpeg",
                  .arguments = {"-loglevel", "error", "-nostdin", "-i", ffmpeg_file(video), "-map",
                                "0:V:0", "-vf", filter, frame_rate_option(), "passthrough"}};
  command.arguments.insert(command.arguments.end(), output);
  return command;
}

/// Counts packets, which takes no decoding. It is only a guide.
int estimate_frames(const fs::path& video, const std::function<void()>& on_wait) {
  int count = 0;
  const auto take = [&](std::string_view line) {
    std::from_chars(line.begin(), line.end(), count);
  };
  try {
    Subprocess({.program = "ffprobe",
                .arguments = {"-loglevel", "error", "-select_streams", "V:0", "-count_packets",
                              "-show_entries", "stream=nb_read_packets", "-of", "csv=p=0",
                              ffmpeg_file(video)},
                .on_line = take,
                .on_wait = on_wait})
        .finish();
  } catch (const ProgramFailure&) {
    fail("the video is damaged or cut short; copy it again");
  }
  if (count == 0) fail("it holds no pictures; name a video");
  return count;
}

std::vector<FrameMeasure> measure_frames(const fs::path& video, const OnProgress& progress) {
  std::vector<FrameMeasure> frames;
  double expected = 1;
  const auto report = [&] {
    progress("choosing frames", std::min(static_cast<double>(frames.size()) / expected, 1.0));
  };
  expected = estimate_frames(video, report);
  Command command = decoder(video, fmt::format("scale={0}:{0}:flags=area", FrameMeter::kSide),
                            {"-pix_fmt", "gray", "-f", "rawvideo", "pipe:1"});
  command.binary_output = true;
  command.on_wait = report;
  Subprocess ffmpeg(command);
  FrameMeter meter;
  std::vector<std::uint8_t> pixels(std::size_t{FrameMeter::kSide} * FrameMeter::kSide);
  while (ffmpeg.read(pixels)) frames.push_back(meter.measure(pixels));
  ffmpeg.finish();
  return frames;
}

/// An expression that is true for these frames. It is a search tree, since ffmpeg limits depth.
std::string is_one_of(std::span<const int> numbers) {
  if (numbers.size() == 1) return fmt::format("eq(n,{})", numbers[0]);
  const std::size_t half = numbers.size() / 2;
  return fmt::format("if(lt(n,{}),{},{})", numbers[half], is_one_of(numbers.first(half)),
                     is_one_of(numbers.subspan(half)));
}

/// The filters that take HDR video, as phones film it, to sRGB. Empty for other video.
std::string tone_mapping(const fs::path& video) {
  std::string transfer;
  const auto take = [&](std::string_view line) {
    for (const char* hdr : {"arib-std-b67", "smpte2084"}) {  // HLG and PQ.
      if (line.ends_with(hdr)) transfer = hdr;
    }
  };
  Subprocess({.program = "ffprobe",
              .arguments = {"-loglevel", "error", "-select_streams", "V:0", "-show_entries",
                            "stream=color_transfer", ffmpeg_file(video)},
              .on_line = take})
      .finish();
  if (transfer.empty()) return "";
  // White is 203 cd/m², as in ITU-R BT.2408. Highlights up to 1,000 roll off, from 70% of white.
  return fmt::format(
      "zscale=tin={}:pin=bt2020:min=bt2020nc:t=linear:npl=203:p=bt709,format=gbrpf32le,"
      "tonemap=mobius:param=0.7:peak=4.93:desat=0,zscale=t=iec61966-2-1,format=gbrp,",
      transfer);
}

void extract_frames(const fs::path& video, std::span<const int> numbers, const fs::path& folder,
                    const OnProgress& progress) {
  // Pixels become square, and colours JPEG's BT.601.
  const std::string filter =
      fmt::format("select='{}',{}scale=iw*sar:ih:out_color_matrix=bt601:out_range=pc",
                  is_one_of(numbers), tone_mapping(video));
  Command command = decoder(
      video, filter, {"-pix_fmt", "yuvj444p", "-qmin", "1", "-q:v", "1", "-f", "image2", "%d.jpg"});
  command.folder = folder;  // Its name would be searched for a pattern too.
  command.on_wait = [&] {
    progress("extracting frames",
             static_cast<double>(names_in(folder).size()) / static_cast<double>(numbers.size()));
  };
  Subprocess(command).finish();
}

}  // namespace

std::vector<Shot> shots_from_video(const fs::path& video, int limit, const fs::path& folder,
                                   const OnProgress& progress) {
  const std::vector<int> numbers = choose_frames(measure_frames(video, progress), limit);
  if (numbers.size() < kFewestPhotos) {
    fail("{} frames are too few to find cameras from; film for longer", numbers.size());
  }
  extract_frames(video, numbers, folder, progress);
  const Photo first = load_photo(folder / "1.jpg");
  std::vector<Shot> shots;
  for (const int number : numbers) {
    const fs::path extracted = folder / fmt::format("{}.jpg", shots.size() + 1);
    if (!is_file(extracted)) break;
    const std::string name = fmt::format("frame_{:06}.jpg", number);
    fs::rename(extracted, folder / name);
    shots.push_back({.name = name, .file = name, .width = first.width, .height = first.height});
  }
  return shots;
}

}  // namespace hashlight
