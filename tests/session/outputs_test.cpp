// Which of the files that the program cannot open an output may replace.
#include "session/outputs.h"

#include <gtest/gtest.h>

#include "support/environment.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

class Unopenable : public ::testing::Test {
 protected:
  using Kind = Output::Kind;

  void replace(const std::string& name, const std::string& content, Kind kind) const {
    const Output output{dir.write(name, content), "the output", kind};
    check_outputs({&output, 1}, {});
  }

  void expect_spared(const std::string& name, const std::string& content) const {
    for (const Kind kind : {Kind::kReport, Kind::kSnapshot, Kind::kCameras, Kind::kCameraPath}) {
      EXPECT_TRUE(fails_with("would be replaced", [&] { replace(name, content, kind); })) << name;
    }
  }

  ScratchDir dir;
  const std::string start_of_video = std::string(3, '\0') + "\x20" + "ftypisom";
};

TEST_F(Unopenable, AVideoIsSparedEvenWithoutFfprobe) {
  expect_spared("walk.mp4", start_of_video);
  const ScopedPath without_ffprobe(dir.path());
  expect_spared("walk", start_of_video);
}

TEST_F(Unopenable, ADamagedCameraFileIsSparedAtAnySize) {
  for (const int padding : {0, 1 << 21}) {
    const std::string start = R"({"note": ")" + std::string(padding, 'x');
    expect_spared("cameras.json", start);
    expect_spared("cameras.json", start + R"(", "frames": [{"file_path": )");
  }
}

TEST_F(Unopenable, TextAndDamagedFilesOfTheOutputsFormatAreReplaced) {
  for (const char* content : {"", "a log", R"({"steps": 5})"}) {
    EXPECT_NO_THROW(replace("report.json", content, Kind::kReport)) << content;
  }
  EXPECT_NO_THROW(replace("a.mp4", start_of_video, Kind::kVideo));
  EXPECT_NO_THROW(replace("a.hlight", std::string(8, '\0'), Kind::kSnapshot));
  EXPECT_NO_THROW(replace("a.raw", std::string(8, '\0'), Kind::kOther));
}

}  // namespace
}  // namespace hashlight::testing
