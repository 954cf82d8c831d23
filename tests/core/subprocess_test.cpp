#include "core/subprocess.h"

#include <fstream>
#include <optional>
#include <thread>

#include "support/environment.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

using Lines = std::vector<std::string>;

/// A zombie has ended, though nobody may have collected it yet.
bool has_ended(const std::string& id) {
  for (int wait = 0; wait < 3000; ++wait) {
    std::string number, name, state;
    if (!(std::ifstream("/proc/" + id + "/stat") >> number >> name >> state) || state == "Z") {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

TEST(Subprocess, ArgumentsFolderAndEnvironmentArriveAsTheyAre) {
  EXPECT_EQ(output_of({"printf", {"%s\n", "a 'b'", "$HOME;*", "-\"%d:"}}),
            (Lines{"a 'b'", "$HOME;*", "-\"%d:"}));
  const ScratchDir dir;
  dir.write("only", "");
  EXPECT_EQ(output_of({"ls", {}, dir.path()}), Lines{"only"});
  EXPECT_EQ(output_of({"printenv", {"HOME"}, {}, {"HOME=elsewhere"}}), Lines{"elsewhere"});
}

TEST(Subprocess, MuchInputAndMuchOutputDoNotBlockEachOther) {
  std::vector<std::uint8_t> input(4 << 20, 'x');
  for (std::size_t i = 63; i < input.size(); i += 64) input[i] = '\n';
  std::size_t lines = 0;
  Subprocess cat({.program = "cat", .on_line = [&](std::string_view) { ++lines; }});
  cat.write(input);
  cat.finish();
  EXPECT_EQ(lines, input.size() / 64);
}

TEST(Subprocess, BinaryOutputIsReadInWholePieces) {
  Subprocess program({.program = "printf", .arguments = {R"(a\0\nbc)"}, .binary_output = true});
  std::vector<std::uint8_t> piece(3);
  EXPECT_TRUE(program.read(piece));
  EXPECT_EQ(piece, (std::vector<std::uint8_t>{'a', 0, '\n'}));
  EXPECT_FALSE(program.read(piece));
  program.finish();
}

TEST(Subprocess, AFailureQuotesTheLastLine) {
  const Command failing{"sh", {"-c", "echo first; echo disk full >&2; exit 3"}};
  EXPECT_TRUE(fails_with("sh failed with exit code 3: disk full", [&] { output_of(failing); }));
  const std::vector<std::uint8_t> unread(4 << 20);
  EXPECT_TRUE(fails_with("disk full", [&] { Subprocess(failing).write(unread); }));
  EXPECT_TRUE(fails_with("before it had read", [&] { Subprocess({"true"}).write(unread); }));
}

TEST(Subprocess, AFailureQuotesItsCauseAndNoStackTrace) {
  const auto message_after = [](const char* text) -> std::string {
    try {
      Subprocess({"sh", {"-c", "printf %s \"$0\"; exit 1", text}}).finish();
    } catch (const ProgramFailure& failure) {
      return failure.what();
    }
    return "";
  };
  EXPECT_EQ(message_after("Processed file [1/8]\n"
                          "F0101 bitmap.cc:80] Check failed: data\n"
                          "*** Check failure stack trace: ***\n"
                          "    @     0x7f00  google::LogMessage::Fail()\n"
                          "    @     0x7f01  (unknown)\n"),
            "sh failed with exit code 1: F0101 bitmap.cc:80] Check failed: data");
  EXPECT_EQ(message_after("Unknown encoder 'x'\nError 2\nError 3\nError 4\n"),
            "sh failed with exit code 1: Unknown encoder 'x' / Error 2 / Error 3");
}

TEST(Subprocess, AMissingProgramIsNamedWithItsPackage) {
  const ScratchDir dir;
  const ScopedPath path(dir.path());
  EXPECT_TRUE(fails_with("ffprobe is not installed; run: sudo apt install ffmpeg",
                         [] { Subprocess({"ffprobe"}).finish(); }));
}

TEST(Subprocess, CancellingASilentProgramEndsItsChildrenToo) {
  std::string child;
  const Command command{.program = "sh",
                        .arguments = {"-c", "sleep 600 & echo $!; wait"},
                        .on_line = [&](std::string_view line) { child = line; },
                        .on_wait =
                            [&] {
                              if (!child.empty()) throw Cancellation{};
                            }};
  EXPECT_THROW(Subprocess(command).finish(), Cancellation);
  EXPECT_TRUE(has_ended(child));
}

TEST(Subprocess, AProgramDoesNotOutliveWhatStartedIt) {
  std::optional<Subprocess> program;
  std::thread([&] {
    program.emplace(Command{
        .program = "sh", .arguments = {"-c", "echo; exec sleep 600"}, .binary_output = true});
    std::vector<std::uint8_t> sign_of_life(1);
    program->read(sign_of_life);
  }).join();
  EXPECT_TRUE(fails_with("signal 9", [&] { program->finish(); }));
}

}  // namespace
}  // namespace hashlight::testing
