#include <gtest/gtest.h>

#include "image/codec/codec.h"
#include "math/random.h"
#include "support/encode.h"

namespace hashlight::testing {
namespace {

using namespace std::string_literals;

/// A JPEG file with `segments` after its start marker.
std::vector<std::uint8_t> jpeg_with(const std::string& segments) {
  const std::string file = encode_jpeg(1, {1, 2, 3}).insert(2, segments);
  return {file.begin(), file.end()};
}

/// Little-endian, with orientation 6 and a focal length of 35 mm.
std::string camera_segment() {
  return "\xff\xe1\0\x48"
         "Exif\0\0II*\0\x08\0\0\0"
         "\2\0\x12\x01\3\0\1\0\0\0\6\0\0\0\x69\x87\4\0\1\0\0\0\x26\0\0\0\0\0\0\0"
         "\1\0\x0a\x92\5\0\1\0\0\0\x38\0\0\0\0\0\0\0"
         "\x23\0\0\0\1\0\0\0"s;
}

TEST(Exif, IsFoundBehindOtherSegments) {
  for (const std::string& before : {""s, "\xff\xfe\0\4hi"s, "\xff\xe1\0\6http"s}) {
    const auto file = jpeg_with(before + camera_segment());
    EXPECT_EQ(exif_orientation(file), 6);
    EXPECT_TRUE(exif_states_focal_length(file));
  }
}

TEST(Exif, AFileWithoutItIsUpright) {
  for (const auto& file : {jpeg_with(""), std::vector<std::uint8_t>{}}) {
    EXPECT_EQ(exif_orientation(file), 1);
    EXPECT_FALSE(exif_states_focal_length(file));
    EXPECT_TRUE(upright_exif_segment(file).empty());
  }
}

TEST(Exif, AnUprightCopyKeepsTheFocalLength) {
  const auto segment = upright_exif_segment(jpeg_with(camera_segment()));
  const auto copy = jpeg_with({segment.begin(), segment.end()});
  EXPECT_EQ(exif_orientation(copy), 1);
  EXPECT_TRUE(exif_states_focal_length(copy));
}

TEST(Exif, DamagedDataStillGivesAnUprightCopy) {
  for (std::uint32_t trial = 0; trial < 300; ++trial) {
    Random random(4, trial);
    std::string damaged = camera_segment();
    damaged[10 + random.below(damaged.size() - 10)] = static_cast<char>(random.bits());
    const auto segment = upright_exif_segment(jpeg_with(damaged));
    EXPECT_EQ(exif_orientation(jpeg_with({segment.begin(), segment.end()})), 1);
  }
}

}  // namespace
}  // namespace hashlight::testing
