// Photos as cameras, editors and renderers write them.
#include "image/codec/codec.h"
#include "image/codec/color_profile.h"
#include "image/srgb.h"
#include "math/random.h"
#include "math/scalar.h"
#include "support/encode.h"
#include "support/errors.h"
#include "support/photo_files.h"

namespace hashlight::testing {
namespace {

Bytes bytes_of(const std::string& file) {
  return {reinterpret_cast<const std::uint8_t*>(file.data()), file.size()};
}

Photo photo_of(const std::string& file, const DecodeOptions& options = {}) {
  return decode_photo(bytes_of(file), options);
}

float color_gap(const Photo& photo, Vec3 color) {
  return length(photo.at(photo.width / 2, photo.height / 2).rgb - color);
}

std::vector<float> random_shares(int count) {
  Random random(3, 0);
  std::vector<float> shares(count);
  for (float& share : shares) share = static_cast<float>(random.below(65536)) / 65535;
  return shares;
}

constexpr Primaries kDisplayP3{{0.68F, 0.32F}, {0.265F, 0.69F}, {0.15F, 0.06F}, {0.3127F, 0.329F}};
/// One colour in both spaces, by the matrices of CSS Color 4.
constexpr Vec3 kInP3{0.8F, 0.4F, 0.2F}, kInSrgb{0.8596F, 0.3704F, 0.1227F};

TEST(Tiff, EveryLayoutKeepsItsSamples) {
  constexpr int kWidth = 21, kHeight = 19;
  for (int layout = 0; layout < 64; ++layout) {
    const TiffOptions options{1 + layout % 4, (layout & 4) != 0 ? 16 : 8, (layout & 8) != 0,
                              (layout & 16) != 0, (layout & 32) != 0};
    const int channels = options.channels, green = channels < 3 ? 0 : 1;
    const std::vector<float> samples = random_shares(kWidth * kHeight * channels);
    const Photo photo = photo_of(encode_tiff(kWidth, samples, options));
    ASSERT_EQ(photo.has_alpha, channels % 2 == 0) << layout;
    for (int i = 0; i < kWidth * kHeight; ++i) {
      const auto at = [&](int channel) { return samples[i * channels + channel]; };
      const Vec3 color =
          Vec3{at(0), at(green), at(2 * green)} * (photo.has_alpha ? at(channels - 1) : 1);
      ASSERT_LT(length(photo.at(i % kWidth, i / kWidth).rgb - color),
                options.bits == 8 ? 8e-3 : 1e-6)
          << layout;
    }
  }
}

TEST(Tiff, ReadsPremultipliedInvertedAndFloatSamples) {
  const std::string glass =
      encode_tiff(1, {0.2F, 0.4F, 0, 0.4F}, {.channels = 4, .premultiplied = true});
  EXPECT_LT(color_gap(photo_of(glass), {0.2F, 0.4F, 0}), 4e-3);
  const std::string inverted =
      encode_tiff(1, {1, 0.2F}, {.channels = 1, .white_is_zero = true, .orientation = 3});
  EXPECT_LT(color_gap(photo_of(inverted), {0.8F, 0.8F, 0.8F}), 1e-6);
  EXPECT_EQ(exif_orientation(bytes_of(inverted)), 3);

  const std::string floats = encode_tiff(1, {7.5F}, {.channels = 1, .bits = 32});
  EXPECT_NEAR(photo_of(floats).at(0, 0).rgb.y, linear_to_srgb(7.5F), 1e-4);
  ASSERT_TRUE(holds_floats(bytes_of(floats)));
  EXPECT_EQ(decode_float_depth(bytes_of(floats)).depths, std::vector{7.5F});
}

TEST(Raw, IsDevelopedWithTheCamerasBalanceAndNoBrightening) {
  for (const float exposure : {1.0F, 0.25F}) {
    const Vec3 light = Vec3{0.4F, 0.2F, 0.1F} * exposure;
    const Photo photo = photo_of(encode_dng({light.x, light.y, light.z}));
    EXPECT_TRUE(photo.format.wide);
    EXPECT_LT(color_gap(photo, each(light, linear_to_srgb)), 3e-3);
  }
}

TEST(Raw, ComesUprightUnlessAskedOtherwise) {
  const std::string file = encode_dng({0.2F, 0.2F, 0.2F}, 6);
  EXPECT_EQ(read_photo_header(bytes_of(file)).width, 48);
  EXPECT_EQ(photo_of(file).width, 48);
  EXPECT_EQ(exif_orientation(bytes_of(file)), 1);
  EXPECT_EQ(photo_of(file, {.unturned = true}).width, 64);
}

TEST(Webp, KeepsColourAndAlpha) {
  const std::vector<std::uint8_t> pixels{1, 2, 3, 255, 200, 100, 50, 128};
  const Photo photo = photo_of(encode_webp(2, pixels));
  EXPECT_EQ(photo.bytes, pixels);
  EXPECT_TRUE(photo.has_alpha);
}

TEST(Heic, DecodesInTheColourSpaceThatItNames) {
  const std::string plain = encode_heic({204, 102, 51});
  if (plain.empty()) GTEST_SKIP() << "needs libheif's HEVC encoder";
  EXPECT_EQ(read_photo_header(bytes_of(plain)).height, 32);
  EXPECT_LT(color_gap(photo_of(plain), kInP3), 0.02);
  EXPECT_LT(color_gap(photo_of(encode_heic({204, 102, 51}, true)), kInSrgb), 0.02);
}

TEST(ColorProfile, BringsWideGamutToSrgbUnlessTheValuesAreData) {
  const std::vector<std::uint8_t> profile = profile_with(kDisplayP3);
  std::string jpeg = encode_jpeg(1, {204, 102, 51});
  const std::size_t size = 16 + profile.size();
  jpeg.insert(2, "\xff\xe2" + std::string{static_cast<char>(size >> 8), static_cast<char>(size)} +
                     std::string("ICC_PROFILE\0\1\1", 14) +
                     std::string(profile.begin(), profile.end()));
  const std::string tiff = encode_tiff(1, {0.8F, 0.4F, 0.2F}, {.bits = 16, .profile = profile});
  EXPECT_LT(color_gap(photo_of(jpeg), kInSrgb), 0.015);
  EXPECT_LT(color_gap(photo_of(tiff), kInSrgb), 1e-3);
  EXPECT_LT(color_gap(photo_of(tiff, {.as_data = true}), kInP3), 1e-6);
}

TEST(ColorProfile, SrgbsOwnAndADamagedOneChangeNoByte) {
  const Photo plain = photo_of(encode_tiff(8, random_shares(8 * 8 * 4), {.channels = 4}));
  std::vector<std::uint8_t> damaged = profile_with(kDisplayP3);
  damaged.resize(200);
  for (const auto& profile :
       {profile_with({{0.64F, 0.33F}, {0.3F, 0.6F}, {0.15F, 0.06F}, kDisplayP3.white}), damaged}) {
    Photo photo = plain;
    convert_to_srgb(photo, profile);
    EXPECT_EQ(photo.bytes, plain.bytes);
  }
}

TEST(Exr, EveryCompressionAndOrderGivesThePicture) {
  std::vector<float> ramp;
  for (int y = 0; y < 40; ++y) ramp.insert(ramp.end(), 20, 0.2F + 0.01F * static_cast<float>(y));
  for (int kind = 0; kind < 40; ++kind) {
    const Photo photo = photo_of(encode_exr_channels(20, {{"R", ramp}, {"G", ramp}, {"B", ramp}},
                                                     {kind / 4, kind % 2 == 0, kind % 4 >= 2}));
    EXPECT_NEAR(photo.at(19, 1).rgb.z, linear_to_srgb(0.21F), 5e-3) << kind;
    EXPECT_NEAR(photo.at(0, 39).rgb.x, linear_to_srgb(0.59F), 5e-3) << kind;
  }
}

TEST(Exr, ThePictureIsTheDisplayWindow) {
  // The data is short of the window on the left, and beyond it on the right.
  const Photo photo =
      photo_of(encode_exr_channels(3, {{"Y", {1, 0, 1}}}, {.display = {{-2, 0, 1, 0}}}));
  ASSERT_EQ(photo.width, 4);
  EXPECT_EQ(photo.at(1, 0).alpha, 0);
  EXPECT_NEAR(photo.at(2, 0).rgb.y, 1, 1e-6);
  EXPECT_EQ(photo.at(3, 0).rgb.y, 0);
  EXPECT_EQ(photo.at(3, 0).alpha, 1);
}

TEST(Exr, FindsColourAndDepthAmongLayers) {
  const auto depth = [](const std::string& file) {
    return decode_float_depth(bytes_of(file)).depths.at(0);
  };
  EXPECT_EQ(depth(encode_exr_channels(1, {{"R", {1}}, {"G", {1}}, {"B", {1}}, {"Z", {3}}})), 3);
  const std::string layers = encode_exr_channels(1, {{"View.AO.R", {0}},
                                                     {"View.Combined.R", {1}},
                                                     {"View.Combined.G", {0}},
                                                     {"View.Combined.B", {1}},
                                                     {"View.A.Normal.Z", {-1}},
                                                     {"View.Depth.Z", {5}}});
  EXPECT_EQ(depth(layers), 5);
  EXPECT_LT(color_gap(photo_of(layers), {1, 0, 1}), 1e-6);
}

TEST(Exr, AcesPrimariesBecomeSrgbs) {
  // In ACEScg, this is half of sRGB's red.
  const Photo photo = photo_of(encode_exr_channels(
      1, {{"R", {0.3065F}}, {"G", {0.0351F}}, {"B", {0.0103F}}}, {.aces = true}));
  EXPECT_LT(color_gap(photo, {linear_to_srgb(0.5F), 0, 0}), 5e-3);
}

TEST(Photo, TruncatedFilesOfCamerasAreUndecodable) {
  for (const std::string& file :
       {encode_tiff(16, random_shares(16 * 32 * 3), {}), encode_dng({0.2F, 0.2F, 0.2F}),
        encode_webp(1, {1, 2, 3, 4}), encode_heic({1, 2, 3})}) {
    for (std::size_t size = 0; size < file.size() * 3 / 4; size += 23) {
      ASSERT_TRUE(fails_with("undecodable", [&] { photo_of(file.substr(0, size)); })) << size;
    }
  }
}

}  // namespace
}  // namespace hashlight::testing
