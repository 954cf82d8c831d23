#include "image/metrics.h"

#include <cmath>

#include "image/photo.h"
#include "math/random.h"
#include "support/errors.h"

namespace hashlight {
namespace {

Photo plain_photo(int width, int height, std::uint8_t level, std::uint8_t alpha = 255) {
  Photo photo{width, height, {}, alpha != 255, std::vector(4UL * width * height, level)};
  for (std::size_t i = 3; i < photo.bytes.size(); i += 4) photo.bytes[i] = alpha;
  return photo;
}

Photo random_photo(int width, int height, std::uint32_t seed) {
  Photo photo = plain_photo(width, height, 0);
  Random random(seed, 0);
  for (std::size_t i = 0; i < photo.bytes.size(); ++i) {
    if (i % 4 != 3) photo.bytes[i] = random.below(256);
  }
  return photo;
}

Picture picture_of(const Photo& photo) {
  Picture picture{photo.width, photo.height, {}};
  for (int y = 0; y < photo.height; ++y) {
    for (int x = 0; x < photo.width; ++x) picture.pixels.push_back(photo.at(x, y));
  }
  return picture;
}

/// The paper's formula for one channel of the window centred on a pixel, with nothing separated.
double window_ssim(const Photo& a, const Photo& b, int x, int y, float Vec3::*channel) {
  const auto mean = [&](auto value) {
    double sum = 0, weights = 0;
    for (int dy = -5; dy <= 5; ++dy) {
      for (int dx = -5; dx <= 5; ++dx) {
        const double weight = std::exp(-(dx * dx + dy * dy) / (2 * 1.5 * 1.5));
        sum += weight * value(a.at(x + dx, y + dy).rgb.*channel, b.at(x + dx, y + dy).rgb.*channel);
        weights += weight;
      }
    }
    return sum / weights;
  };
  const double ma = mean([](double p, double) { return p; });
  const double mb = mean([](double, double q) { return q; });
  const double va = mean([&](double p, double) { return (p - ma) * (p - ma); });
  const double vb = mean([&](double, double q) { return (q - mb) * (q - mb); });
  const double vab = mean([&](double p, double q) { return (p - ma) * (q - mb); });
  return (2 * ma * mb + 1e-4) * (2 * vab + 9e-4) / ((ma * ma + mb * mb + 1e-4) * (va + vb + 9e-4));
}

TEST(Metrics, EqualPicturesScoreTheMostAtAnySize) {
  for (const auto& [width, height] : {std::pair{1, 1}, {4, 30}, {11, 11}, {23, 17}}) {
    const Photo photo = random_photo(width, height, 1);
    const Score result = score(picture_of(photo), photo, {});
    EXPECT_DOUBLE_EQ(result.psnr, 100);
    EXPECT_NEAR(result.ssim, 1, 1e-5);
  }
}

TEST(Metrics, PsnrFollowsTheError) {
  const Score result = score(picture_of(plain_photo(16, 12, 110)), plain_photo(16, 12, 100), {});
  EXPECT_NEAR(result.psnr, 20 * std::log10(25.5), 1e-4);
}

TEST(Metrics, ThePictureIsRoundedAndClippedLikeItsScreenshot) {
  const Picture picture{2, 1, {{Vec3{1, 1, 1} * (254.6F / 255), 1}, {{7, 7, 7}, 1}}};
  EXPECT_DOUBLE_EQ(score(picture, plain_photo(2, 1, 255), {}).psnr, 100);
}

TEST(Metrics, BothLieOverTheBackground) {
  const Picture white = picture_of(plain_photo(3, 3, 255));
  const Photo clear = plain_photo(3, 3, 40, 0);
  EXPECT_DOUBLE_EQ(score(white, clear, {1, 1, 1}).psnr, 100);
  EXPECT_NEAR(score(white, clear, {0, 0, 0}).psnr, 0, 1e-5);
  EXPECT_DOUBLE_EQ(score(picture_of(clear), plain_photo(3, 3, 255), {1, 1, 1}).psnr, 100);
}

TEST(Metrics, SsimAgreesWithThePlainFormula) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    const Photo a = random_photo(17, 14, seed);
    Photo b = random_photo(17, 14, seed + 100);
    for (std::size_t i = 0; i < b.bytes.size(); ++i) {
      b.bytes[i] = (seed * a.bytes[i] + b.bytes[i]) / (seed + 1);
    }
    double sum = 0;
    for (int i = 0; i < 7 * 4; ++i) {
      for (const auto channel : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        sum += window_ssim(a, b, 5 + i % 7, 5 + i / 7, channel);
      }
    }
    EXPECT_NEAR(score(picture_of(a), b, {}).ssim, sum / (7 * 4 * 3), 1e-5);
  }
}

TEST(Metrics, MaskedPixelsNeitherHarmNorHelp) {
  Photo photo = plain_photo(30, 20, 100);
  Picture picture = picture_of(plain_photo(30, 20, 160));
  const Score whole = score(picture, photo, {});
  Random random(1, 0);
  for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
    if (i % 30 < 12 && random.below(4) > 0) continue;
    write_masked(photo, i);
    picture.pixels[i].rgb = random.uniform3();
  }
  EXPECT_NEAR(score(picture, photo, {1, 1, 1}).psnr, whole.psnr, 1e-3);
  EXPECT_NEAR(score(picture, photo, {1, 1, 1}).ssim, whole.ssim, 1e-3);

  for (std::size_t i = 0; i < picture.pixels.size(); ++i) write_masked(photo, i);
  EXPECT_TRUE(testing::fails_with("ignores all", [&] { score(picture, photo, {}); }));
}

TEST(Metrics, SizesMustAgree) {
  EXPECT_TRUE(testing::fails_with(
      "2x3", [] { score(picture_of(plain_photo(2, 3, 0)), plain_photo(3, 2, 0), {}); }));
}

TEST(Evaluation, TestFramesAreHeldOutOrElseValidationFrames) {
  Scene scene;
  scene.frames = {{"a", Split::kTrain, {}, {}}, {"b", Split::kVal, {}, {}}};
  EXPECT_EQ(held_out_frames(scene), std::vector<const Frame*>{&scene.frames[1]});
  scene.frames.push_back({"c", Split::kTest, {}, {}});
  EXPECT_EQ(held_out_frames(scene), std::vector<const Frame*>{&scene.frames[2]});
}

TEST(Evaluation, APinholeViewKeepsTheVerticalFieldOfView) {
  const Camera camera{{100, 200, 310, 300, 40, 90, {LensModel::kOpenCv, 0.1F}}, {}};
  const Intrinsics view = pinhole_view(camera, 1920, 1080).intrinsics;
  EXPECT_FLOAT_EQ(view.fy / 1080, 300.0F / 200);
  EXPECT_EQ(view.fx, view.fy);
  EXPECT_EQ(view.cx, 960);
  EXPECT_EQ(view.cy, 540);
  EXPECT_EQ(view.lens.model, LensModel::kPinhole);
}

}  // namespace
}  // namespace hashlight
