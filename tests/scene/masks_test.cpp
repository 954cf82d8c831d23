// Whether masks outline an object or blot something out.
#include <cmath>
#include <functional>
#include <numbers>

#include "image/pixel.h"
#include "math/random.h"
#include "scene/scene_fixture.h"

namespace hashlight::testing {
namespace {

constexpr int kSide = 32, kViews = 12;

/// Whether a view's mask is white at (x, y), each from −1 to 1 and from the top left.
using Shape = std::function<bool(int view, double x, double y)>;

double angle_of(int view) { return 2 * std::numbers::pi * view / kViews; }

/// Roughly the outline of a ball of radius 0.8 at (0.5, 0, 0).
bool ball(int view, double x, double y) {
  const double depth = 4 - 0.5 * std::cos(angle_of(view));
  return std::hypot(x / 2 * depth + 0.5 * std::sin(angle_of(view)), y / 2 * depth) < 0.8;
}

class MasksTest : public SceneTest {
 protected:
  /// Cameras on a ring of radius 4 look at its centre.
  Scene masked_by(const Shape& is_white) {
    std::vector<std::string> entries;
    for (int view = 0; view < kViews; ++view) {
      std::vector<int> mask;
      for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
          mask.push_back(is_white(view, (2 * x + 1.0) / kSide - 1, (2 * y + 1.0) / kSide - 1) ? 255
                                                                                              : 0);
        }
      }
      const std::string name = fmt::format("{}.png", view);
      dir.write(name, plain_png(kSide, kSide));
      dir.write("masks/" + name, encode_png(kSide, mask, {.channels = 1}));
      const double c = std::cos(angle_of(view)), s = std::sin(angle_of(view));
      entries.push_back(entry(name, "",
                              fmt::format("[[{},0,{},{}],[{},0,{},{}],[0,1,0,0],[0,0,0,1]]", -s, c,
                                          4 * c, c, s, 4 * s)));
    }
    return load(fmt::format(R"("fl_x": {})", kSide), entries);
  }

  static bool corner_is_ignored(const Frame& frame) {
    return is_masked(frame.photo.bytes.data(), frame.photo.format, 0);
  }
};

TEST_F(MasksTest, AnObjectsMasksBecomeAlphaAndFrameIt) {
  options = {.downscale = 2, .holdout = 4};
  const Scene scene = masked_by(ball);
  EXPECT_EQ(scene.masks, MaskMeaning::kObject);
  EXPECT_TRUE(has_note(scene, "12 of 12 photos have a mask, taken to outline an object"));
  EXPECT_EQ(scene.framing.extent, 1);
  for (const Frame& frame : scene.frames) {
    EXPECT_TRUE(frame.photo.has_alpha);
    EXPECT_FALSE(corner_is_ignored(frame));
    EXPECT_EQ(frame.photo.at(0, 0).alpha, 0);
    EXPECT_EQ(frame.photo.at(8, 8).alpha, 1);
  }
}

TEST_F(MasksTest, OtherMasksAreIgnored) {
  const std::pair<const char*, Shape> shapes[] = {
      {"a passer-by", [](int view, double x, double y) { return !ball(view, x, y); }},
      {"a bonnet", [](int, double, double y) { return y < 0.5; }},
      {"the sky", [](int view, double x, double y) { return y > 0.2 * std::sin(view + x); }},
      {"a vignette", [](int, double x, double y) { return std::hypot(x, y) < 0.95; }},
      {"no one object", [](int view, double x, double y) {
         const Vec3 at = Random(view, 0).uniform3() * 1.4F - 0.7F;
         return std::hypot(x - at.x, y - at.y) < 0.2;
       }}};
  for (const auto& [name, shape] : shapes) {
    const Scene scene = masked_by(shape);
    EXPECT_EQ(scene.masks, MaskMeaning::kIgnore) << name;
    EXPECT_TRUE(has_note(scene, "--masks object")) << name;
  }
}

TEST_F(MasksTest, HeldOutMasksAreNoEvidence) {
  const auto half_are_white = [](int view, double x, double y) {
    return view % 2 == 0 || ball(view, x, y);
  };
  EXPECT_EQ(masked_by(half_are_white).masks, MaskMeaning::kIgnore);
  options.holdout = 2;
  EXPECT_EQ(open().masks, MaskMeaning::kObject);
}

TEST_F(MasksTest, TheOptionOverrulesTheEvidence) {
  options.masks = MaskMeaning::kIgnore;
  EXPECT_TRUE(corner_is_ignored(masked_by(ball).frames.at(0)));
  options.masks = MaskMeaning::kObject;
  EXPECT_TRUE(
      masked_by([](int, double, double y) { return y < 0.5; }).frames.at(0).photo.has_alpha);
}

TEST_F(MasksTest, APhotoWithoutTheObjectsMaskIsNotTrainedOn) {
  masked_by(ball);
  std::filesystem::remove(dir / "masks/3.png");
  const Scene scene = open();
  EXPECT_EQ(scene.frames.size(), kViews - 1);
  EXPECT_TRUE(was_skipped(scene, "3.png", "add its mask"));
}

}  // namespace
}  // namespace hashlight::testing
