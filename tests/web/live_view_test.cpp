// The live view without sockets, beside a window's worker.
#include "web/live_view.h"

#include <gtest/gtest.h>

#include "image/codec/codec.h"
#include "session/fog_session.h"
#include "session/live/worker.h"
#include "support/eventually.h"

namespace hashlight::web {
namespace {

using testing::eventually;

class UnusedCanvas final : public live::Canvas {
  bool paint(Renderable&, const live::FrameRequest&, const std::function<bool()>&) override {
    return true;
  }
  void release() override {}
};

class LiveViewTest : public ::testing::Test {
 protected:
  Response ask(const std::string& path, const std::string& body = "") {
    return view.respond({body.empty() ? "GET" : "POST",
                         path,
                         {{"token", view.token()}},
                         {{"host", "localhost:1"}},
                         body});
  }
  Status look(const std::string& position = "[0,-3,0]") {
    return ask("/view", R"({"target":[0,0,0],"up":[0,0,1],"fov":40,"width":16,"height":12,)"
                        R"("position":)" +
                            position + "}")
        .status;
  }
  void start(live::WorkOptions options) {
    options.guest = &guest;
    session.emplace(OpenModel(testing::fog_setup(testing::write_fog_scene(dir))), SessionOptions{});
    worker.emplace(*session, options, canvas, [] {});
  }
  live::WorkerStatus in_window() { return worker->mailbox().status(); }

  testing::ScratchDir dir;
  live::Guest guest;
  LiveView view{guest, "127.0.0.1", {}};
  UnusedCanvas canvas;
  std::optional<Session> session;
  std::optional<live::Worker> worker;
};

TEST_F(LiveViewTest, TellsOfLoadingAndTakesNoCommandsMeanwhile) {
  guest.tell_task({"loading", "matching \xff photos", 0.5});
  EXPECT_NE(ask("/state").body.find(R"("share":0.5,"stage":"matching)"), std::string::npos);
  EXPECT_EQ(ask("/pause", "{}").status, Status::kConflict);
}

TEST_F(LiveViewTest, DrivesTheWindowsSessionAndKeepsItsAnswersToItself) {
  start({.budget = {.steps = 2}});
  ASSERT_TRUE(eventually([&] { return in_window().stats.step == 2 && !in_window().training; }));
  ask("/extend", R"({"seconds":0.001})");
  ASSERT_TRUE(eventually([&] { return in_window().stats.step > 2 && !in_window().training; }));
  ask("/crop", R"({"center":[0,0,0],"size":[1,2,3],"axes":[[1,0,0],[0,1,0],[0,0,1]]})");
  EXPECT_TRUE(eventually([&] { return in_window().crop && in_window().crop->size.z == 3; }));
  EXPECT_EQ(ask("/finish", "{}").status, Status::kNotFound);

  EXPECT_EQ(ask("/export", R"({"kind":"hlight"})").body, "1");
  ASSERT_TRUE(eventually([&] { return ask("/download").status == Status::kOk; }));
  EXPECT_EQ(testing::step_of(ask("/download").file), in_window().stats.step);
  for (const live::Event& event : worker->mailbox().collect().events) {
    EXPECT_FALSE(std::holds_alternative<live::event::Done>(event));
  }
}

TEST_F(LiveViewTest, NoFrameIsDrawnUntilTheLastOneIsFetched) {
  start({});
  ASSERT_EQ(look(), Status::kNoContent);
  Response frame;
  ASSERT_TRUE(eventually([&] { return (frame = ask("/frame")).status == Status::kOk; }));
  const std::vector<std::uint8_t> jpeg(frame.body.begin(), frame.body.end());
  EXPECT_LE(decode_photo(jpeg).width, 16);
  for (int move = 0; move < 4; ++move) {
    look();
    const std::int64_t step = in_window().stats.step;
    ASSERT_TRUE(eventually([&] { return in_window().stats.step > step; }));
  }
  EXPECT_LE(guest.frames(), std::stoll(frame.headers["X-Frame"]) + 1);
}

TEST_F(LiveViewTest, BadNumbersAreRefusedByName) {
  for (const char* position : {"[0,0,0]", "[0,1]", "[0,1e99,0]", "\"here\""}) {
    EXPECT_EQ(look(position), Status::kBadRequest) << position;
  }
  start({.training = false});
  EXPECT_TRUE(ask("/extend", R"({"seconds":-1})").body.starts_with("seconds"));
  EXPECT_EQ(
      ask("/crop", R"({"center":[0,0,0],"size":[1,1,1],"axes":[[0,0,0],[0,1,0],[0,0,1]]})").status,
      Status::kBadRequest);
}

TEST(Gate, AnswersOnlyToNamesOfThisMachine) {
  const auto passes = [](const char* listening, const std::string& host) {
    Gate gate(listening);
    return !gate.refusal({"GET", "/", {{"token", gate.token()}}, {{"host", host}}});
  };
  for (const char* host : {"127.0.0.1:80", "LOCALHOST", "[::1]:9"}) {
    EXPECT_TRUE(passes("127.0.0.1", host)) << host;
  }
  for (const char* host : {"", "127.0.0.1.example.org", "localhost.example.org:80", "192.0.2.1"}) {
    EXPECT_FALSE(passes("127.0.0.1", host)) << host;
  }
  EXPECT_TRUE(passes("0.0.0.0", "192.0.2.1:80"));
  EXPECT_TRUE(passes("0.0.0.0", machine_name() + ":80"));
  EXPECT_FALSE(passes("0.0.0.0", "example.org:80"));
  EXPECT_NE(Gate("::1").token(), Gate("::1").token());
}

}  // namespace
}  // namespace hashlight::web
