// Levelling, scaling and measuring against a real worker, on shapes whose sizes are known.
#include <gtest/gtest.h>

#include "camera/sub_camera.h"
#include "math/random.h"
#include "session/live/worker.h"
#include "support/eventually.h"
#include "support/shapes_model.h"
#include "viewer/state/actions.h"
#include "viewer/state/lengths.h"

namespace hashlight::viewer {
namespace {

class BlindCanvas final : public live::Canvas {
 public:
  bool paint(Renderable&, const live::FrameRequest&, const std::function<bool()>&) override {
    return true;
  }
  void release() override {}
};

/// A ball that lies on a leaning floor.
class WorldTest : public ::testing::Test {
 protected:
  static constexpr Vec3d kFloorUp{0.28, 0, 0.96}, kFoot{0, 0.2, -0.5};

  static OpenModel leaning_floor() {
    auto model = std::make_unique<testing::ShapesModel>();
    model->shapes = {{kFoot, 30, kFloorUp}, {kFoot + kFloorUp * 0.3, 0.3}};
    return {{.snapshot = "floor.glb"}, std::move(model)};
  }

  bool until(const std::function<bool()>& condition) {
    return testing::eventually([&] {
      controls.receive_news();
      controls.animate(0);
      controls.end_step();
      controls.send_changes(24, 16);
      return condition();
    });
  }
  bool settles() {
    return until([&] { return frame() == *controls.world.frame; });
  }
  const WorldFrame& frame() const { return controls.work.model().frame; }
  void perform(const char* action) { action_by_id(action).perform(controls); }

  /// Clicks on the floor, at a point of the dataset's frame that is `x` and `y` from the ball.
  void click_floor(double x, double y) {
    const Similarity& to_world = frame().from_dataset;
    const Vec3d point = to_world(kFoot + Vec3d{0.96 * x, y, -0.28 * x});
    const Camera camera = testing::looking_at(point, controls.navigation.pose().position);
    const std::size_t before = controls.world.clicks.size();
    controls.pick_surface(resized(camera, 1, 1), Pick::kWorld);
    ASSERT_TRUE(until([&] { return controls.world.clicks.size() != before; }));
  }

  void expect_level() const {
    EXPECT_TRUE(frame().is_level);
    EXPECT_NEAR((frame().from_dataset.rotation * kFloorUp).z, 1, 1e-6);
    EXPECT_NEAR(frame().from_dataset(kFoot).z, 0, 2e-3);
    EXPECT_EQ(controls.navigation.up(), (Vec3d{0, 0, 1}));
  }

  BlindCanvas canvas;
  Session session{leaning_floor(), {}};
  live::Worker worker{session, {.training = false}, canvas, [] {}};
  Controls controls{worker.mailbox(), {.desktop_dialogs = false}, {}};
};

TEST_F(WorldTest, LevellingLeavesAllWorkWhereItIsOnTheModelAndIsUndone) {
  perform("edit.crop");
  perform("path.orbit");
  perform("path.clear");
  const Vec3d eye = controls.navigation.pose().position, box = controls.crop->box.center;
  perform("world.level");
  ASSERT_TRUE(until([&] { return frame().is_level; }));
  expect_level();
  EXPECT_LT(length(controls.navigation.pose().position - frame().from_dataset(eye)), 1e-9);
  EXPECT_LT(length(controls.crop->box.center - frame().from_dataset(box)), 1e-9);

  perform("edit.undo");
  ASSERT_TRUE(settles());
  EXPECT_EQ(frame(), WorldFrame{});
  perform("edit.undo");
  EXPECT_LT(length(controls.path.get().keys.at(0).pose.position - eye), 1e-9);
}

TEST_F(WorldTest, ThreeClicksGiveTheGroundUnlessTheyLieOnALine) {
  perform("world.ground");
  for (const double x : {0.6, 0.8, 1.0}) click_floor(x, 0);
  EXPECT_TRUE(controls.notice.value().is_error);
  click_floor(1, 0);
  click_floor(0, -1);
  click_floor(0, 1);
  ASSERT_TRUE(settles());
  expect_level();
}

TEST_F(WorldTest, ATypedLengthScalesTheMeasurements) {
  perform("world.measure");
  click_floor(1, -0.5);
  click_floor(1, 1);
  const auto measured = [&] {
    const Measurement& one = controls.world.measurements->at(0);
    return length_text(controls, length(one.to - one.from));
  };
  EXPECT_EQ(measured(), "1.500 units");

  perform("world.scale");
  click_floor(0, -1);
  click_floor(0, 1);
  ASSERT_TRUE(controls.has_dialog());
  controls.world.typed_length = "1e30";
  EXPECT_FALSE(typed_frame(controls));
  controls.world.typed_length = "50 cm";
  apply_typed_length(controls);
  ASSERT_TRUE(settles());
  EXPECT_NEAR(frame().from_dataset.scale, 0.25, 1e-5);
  EXPECT_EQ(measured(), "37.50 cm");
}

TEST(Lengths, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_length(" 12IN ", 0).value().metres, 12 * 0.0254);
  EXPECT_EQ(parse_length("30", 2).value().metres, 0.03);
  for (const char* text : {"", "m", "0", "-1 m", "1,5 m", "2 metres", "inf", "nan m", "1 m 2"}) {
    EXPECT_FALSE(parse_length(text, 0)) << text;
  }
}

TEST(Lengths, ComeBackFromTheirText) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(11, seed);
    const double metres = std::pow(10.0, 8.0 * random.uniform3().x - 4);
    const auto unit = static_cast<int>(random.below(length_units().size()));
    const TypedLength read = parse_length(length_text(metres, unit), 0).value();
    EXPECT_NEAR(read.metres / metres, 1, 1e-3);
    EXPECT_EQ(read.unit, unit);
  }
}

}  // namespace
}  // namespace hashlight::viewer
