#pragma once

#include <filesystem>
#include <string>

#include "support/environment.h"

namespace hashlight::testing {

/// Has ffmpeg write a tiny video, in a container such as "mp4" or "matroska".
inline std::filesystem::path write_tiny_video(const std::filesystem::path& file,
                                              const std::string& container, int frames = 5) {
  output_of({.program = "ffmpeg",
             .arguments = {"-loglevel", "error", "-f", "lavfi", "-i", "testsrc=size=32x32",
                           "-frames:v", std::to_string(frames), "-c:v", "mpeg2video", "-f",
                           container, ffmpeg_file(file)}});
  return file;
}

}  // namespace hashlight::testing
