#include "session/jobs/save_video.h"

#include <algorithm>

#include "core/fail.h"
#include "core/file.h"
#include "hashlight/files.h"

namespace hashlight::job {
namespace {

constexpr int kMostFrameFiles = 1'000'000;

std::filesystem::path unused_video_path() { return unused_path("video", ".mp4"); }

}  // namespace

std::vector<std::filesystem::path> SaveVideo::files() const {
  if (file.empty()) return {unused_video_path()};
  if (frame_file(file, 0) == file) return {file};
  const int frames = count_frames(path, options);
  const int last = std::min(options.last_frame.value_or(frames), frames - 1);
  if (last - options.first_frame >= kMostFrameFiles) {
    fail("{}: would be over {} files; film less at a time", file.string(), kMostFrameFiles);
  }
  std::vector<std::filesystem::path> numbered;
  for (int frame = options.first_frame; frame <= last; ++frame)
    numbered.push_back(frame_file(file, frame));
  return numbered;
}

std::vector<Output> SaveVideo::outputs(const OpenModel& /*model*/) const {
  const std::filesystem::path name = file.empty() ? unused_video_path() : file;
  check_video_writable(name, options);
  if (const int frames = count_frames(path, options); options.first_frame >= frames) {
    fail("{}: the video has only frames 0 to {}; choose another range", name.string(), frames - 1);
  }
  std::vector<Output> all;
  for (const std::filesystem::path& one : files()) {
    all.push_back({one, "the video", one == name ? Output::Kind::kVideo : Output::Kind::kPicture});
  }
  return all;
}

Answer SaveVideo::run(const Context& context) const {
  VideoOptions video = options;
  video.progress = context.progress;
  int frames = 0;
  const auto write = [&](const std::filesystem::path& to) {
    frames = render_video(context.model.renderable(), path, to, video);
  };
  if (!file.empty()) write(file);
  const std::filesystem::path written =
      file.empty() ? produce_new_file(unused_video_path, write) : file;
  context.tell(fmt::format("wrote {} frames to {}", frames, written.string()));
  return written;
}

}  // namespace hashlight::job
