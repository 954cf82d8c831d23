#include "image/photo.h"

#include <algorithm>
#include <array>
#include <limits>

#include "image/codec/codec.h"
#include "image/srgb.h"
#include "math/random.h"
#include "support/encode.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

Photo decode(const std::string& file) {
  return decode_photo(std::vector<std::uint8_t>(file.begin(), file.end()));
}

::testing::AssertionResult is_near(Rgba actual, Rgba expected, float tolerance = 1e-6F) {
  if (length(actual.rgb - expected.rgb) <= tolerance &&
      std::abs(actual.alpha - expected.alpha) <= tolerance) {
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "got " << actual.rgb.x << " " << actual.rgb.y << " "
                                       << actual.rgb.z << " " << actual.alpha;
}

template <typename Sample>
std::vector<Sample> noise(std::size_t count, std::uint32_t limit) {
  Random random(7, 0);
  std::vector<Sample> samples(count);
  for (Sample& sample : samples) sample = static_cast<Sample>(random.below(limit));
  return samples;
}

/// 16×16 pixels of one colour.
std::vector<std::uint8_t> filled(const std::vector<std::uint8_t>& pixel) {
  std::vector<std::uint8_t> samples;
  for (int i = 0; i < 16 * 16; ++i) samples.insert(samples.end(), pixel.begin(), pixel.end());
  return samples;
}

TEST(Srgb, CurvesInvertEachOther) {
  EXPECT_NEAR(srgb_to_linear(0.5F), 0.21404F, 1e-5);
  for (const float value : {0.0F, 0.002F, 0.04F, 0.05F, 0.5F, 1.0F, 3.0F}) {
    EXPECT_NEAR(linear_to_srgb(srgb_to_linear(value)), value, 1e-5);
  }
}

// Awkward input: grey, grey with alpha and palette PNG.
TEST(Png, ExpandsEveryLayoutToPremultipliedRgba) {
  EXPECT_TRUE(is_near(decode(encode_png(1, {51}, {1})).at(0, 0), {{0.2F, 0.2F, 0.2F}, 1}));
  EXPECT_TRUE(is_near(decode(encode_png(2, {0, 1}, {1, 1})).at(1, 0), {{1, 1, 1}, 1}));
  EXPECT_TRUE(is_near(decode(encode_png(1, {255, 51}, {2})).at(0, 0), {{0.2F, 0.2F, 0.2F}, 0.2F}));
  EXPECT_TRUE(is_near(decode(encode_png(1, {255, 51, 0}, {3})).at(0, 0), {{1, 0.2F, 0}, 1}));
  const Photo paletted =
      decode(encode_png(2, {0, 1}, {.channels = 1, .palette = {0, 0, 0, 255, 255, 0, 255, 51}}));
  EXPECT_TRUE(is_near(paletted.at(1, 0), {{0.2F, 0, 0.2F}, 0.2F}));
  EXPECT_TRUE(paletted.has_alpha);
}

// Awkward input: 16-bit PNG.
TEST(Png, KeepsSixteenBits) {
  const Photo photo = decode(encode_png(1, {1, 258, 65534}, {3, 16}));
  EXPECT_TRUE(is_near(photo.at(0, 0), {Vec3{1, 258, 65534} / 65535, 1}));
  EXPECT_FALSE(photo.has_alpha);
}

TEST(Png, HasAlphaOnlyIfSomePixelIsNotOpaque) {
  EXPECT_FALSE(decode(encode_png(2, {1, 2, 3, 255, 4, 5, 6, 255})).has_alpha);
  EXPECT_TRUE(decode(encode_png(2, {1, 2, 3, 255, 4, 5, 6, 254})).has_alpha);
  for (const int alpha : {0xff00, 0x00ff}) {
    EXPECT_TRUE(decode(encode_png(1, {0xffff, alpha}, {2, 16})).has_alpha);
  }
}

TEST(Png, InterlacingChangesNothing) {
  const std::vector<int> samples = noise<int>(9 * 11 * 4, 256);
  EXPECT_EQ(decode(encode_png(9, samples, {.interlaced = true})).bytes,
            std::vector<std::uint8_t>(samples.begin(), samples.end()));
}

TEST(Png, SavesOverTheBackgroundRoundedAndClamped) {
  const ScratchDir dir;
  const float nan = std::numeric_limits<float>::quiet_NaN();
  save_png(dir / "a.png", {1, 2, {{{0.25F, 0, 0}, 0.5F}, {{2, -1, nan}, 1}}}, {0, 1, 0});
  EXPECT_EQ(load_photo(dir / "a.png").bytes,
            (std::vector<std::uint8_t>{64, 128, 0, 255, 255, 0, 0, 255}));
}

// Awkward input: JPEG that is progressive, CMYK or has stray bytes at its end.
TEST(Jpeg, DecodesProgressiveGreyCmykAndStrayBytes) {
  const auto shows = [](const std::string& file, Vec3 color) {
    return is_near(decode(file).at(15, 15), {color, 1}, 0.02F);
  };
  EXPECT_TRUE(shows(encode_jpeg(16, filled({255, 51, 0})) + "stray\xff", {1, 0.2F, 0}));
  EXPECT_TRUE(shows(encode_jpeg(16, filled({255, 51, 0}), {.progressive = true}), {1, 0.2F, 0}));
  EXPECT_TRUE(shows(encode_jpeg(16, filled({51}), {1}), {0.2F, 0.2F, 0.2F}));
  EXPECT_TRUE(shows(encode_jpeg(16, filled({255, 128, 0, 204}), {4}), {0.8F, 0.4F, 0}));
}

// Awkward input: EXR with values above 1.
TEST(Exr, BecomesSrgbWithStraightAlphaAndKeepsItsRange) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Photo photo = decode(encode_exr(2, {0.1F, 0.5F, 0, 0.5F, 20, -1, nan, 1}, 4));
  EXPECT_NEAR(photo.format.range, linear_to_srgb(20), 1e-5);
  EXPECT_TRUE(photo.has_alpha);
  EXPECT_TRUE(is_near(photo.at(0, 0), {{linear_to_srgb(0.2F) / 2, 0.5F, 0}, 0.5F}, 1e-4F));
  EXPECT_TRUE(is_near(photo.at(1, 0), {{linear_to_srgb(20), 0, 0}, 1}, 1e-4F));
}

TEST(Exr, OneChannelIsOpaqueGrey) {
  const Photo photo = decode(encode_exr(1, {srgb_to_linear(0.5F)}, 1));
  EXPECT_TRUE(is_near(photo.at(0, 0), {{0.5F, 0.5F, 0.5F}, 1}, 1e-4F));
  EXPECT_EQ(photo.format.range, 1);
}

// Awkward input: truncated photos.
TEST(Photo, TruncatedFilesAreUndecodable) {
  const auto samples = noise<std::uint8_t>(16 * 16 * 3, 256);
  for (const std::string& file :
       {encode_png(16, noise<int>(16 * 16 * 4, 256)), encode_jpeg(16, samples),
        encode_jpeg(16, samples, {.progressive = true}),
        encode_exr(16, noise<float>(16 * 32 * 3, 256), 3)}) {
    // The last bytes may be a trailer that holds no pixels.
    for (std::size_t size = 0; size + 20 < file.size(); size += 7) {
      ASSERT_TRUE(fails_with("undecodable", [&] { decode(file.substr(0, size)); })) << size;
    }
  }
}

TEST(Photo, OlderFormatsDecodeUnlessCutShort) {
  using namespace std::string_literals;
  // Each is 64×4 pixels of one colour.
  const auto pixels = [](std::string_view pixel) {
    std::string all;
    for (int i = 0; i < 64 * 4; ++i) all += pixel;
    return all;
  };
  const std::string bmp_head = "BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x40\0\0\0"s;
  const std::string bmp_rest = "\1\0\x18\0"s + std::string(24, 0) + pixels("\x33\x66\xff");
  const std::vector<std::string> files{
      "P6 64 4 255\n" + pixels("\xff\x66\x33"), bmp_head + "\4\0\0\0"s + bmp_rest,
      bmp_head + "\xfc\xff\xff\xff" + bmp_rest,
      "\0\0\2\0\0\0\0\0\0\0\0\0\x40\0\4\0\x18\0"s + pixels("\x33\x66\xff")};
  for (const std::string& file : files) {
    EXPECT_TRUE(is_near(decode(file).at(63, 3), {{1, 0.4F, 0.2F}, 1})) << file[0];
    for (const std::size_t size : {file.size() / 2, file.size() - 1}) {
      EXPECT_TRUE(fails_with("undecodable", [&] { decode(file.substr(0, size)); })) << file[0];
    }
  }
}

TEST(Photo, ForeignFormatsAreNamed) {
  EXPECT_TRUE(fails_with("JPEG XL is not supported; convert", [] { decode("\xff\x0a.."); }));
  const ScratchDir dir;
  EXPECT_TRUE(fails_with("a.png: undecodable", [&] { load_photo(dir.write("a.png", "<html>")); }));
}

TEST(Photo, HeadersTellTheSizeWithoutThePixels) {
  const auto header = [](const std::string& file) {
    const auto [width, height, wide] =
        read_photo_header(std::vector<std::uint8_t>(file.begin(), file.begin() + 700));
    return std::tuple(width, height, wide);
  };
  EXPECT_EQ(header(encode_png(32, noise<int>(32 * 16, 65536), {1, 16})), std::tuple(32, 16, true));
  EXPECT_EQ(header(encode_jpeg(32, noise<std::uint8_t>(32 * 48, 256))), std::tuple(32, 16, false));
  EXPECT_EQ(header(encode_exr(32, noise<float>(32 * 48, 256), 3)), std::tuple(32, 16, true));
}

TEST(Photo, AbsurdSizesAreRefused) {
  std::string file = encode_jpeg(16, filled({1, 2, 3}));
  file.replace(file.find("\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
  EXPECT_TRUE(fails_with("60000x60000 is out of range", [&] { decode(file); }));
}

TEST(Photo, DownscalingAveragesPremultipliedColourAndDropsTheRemainder) {
  for (const int bits : {8, 16}) {
    const Photo full = decode(encode_png(11, noise<int>(11 * 7 * 4, 1U << bits), {4, bits}));
    const Photo small = downscaled(full, 3);
    ASSERT_EQ(std::pair(small.width, small.height), std::pair(3, 2));
    for (int index = 0; index < 6; ++index) {
      Rgba mean;
      for (int part = 0; part < 9; ++part) {
        const Rgba pixel = full.at(index % 3 * 3 + part % 3, index / 3 * 3 + part / 3);
        mean = {mean.rgb + pixel.rgb / 9, mean.alpha + pixel.alpha / 9};
      }
      EXPECT_TRUE(is_near(small.at(index % 3, index / 3), mean, 3e-5F));
    }
    EXPECT_TRUE(fails_with("from 1 to 7", [&] { downscaled(full, 8); }));
  }
}

TEST(Photo, OrientationsMatchExif) {
  const Photo photo = decode(encode_png(3, {'a', 'b', 'c', 'd', 'e', 'f'}, {1}));
  const std::array expected{"abcdef", "cbafed", "fedcba", "defabc",
                            "adbecf", "daebfc", "fcebda", "cfbead"};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const Photo turned = oriented(photo, orientation);
    std::string pixels;
    for (std::size_t at = 0; at < 24; at += 4) pixels += static_cast<char>(turned.bytes[at]);
    EXPECT_EQ(pixels, expected[orientation - 1]);
    EXPECT_EQ(turned.width, orientation <= 4 ? 3 : 2);
  }
}

}  // namespace
}  // namespace hashlight::testing
