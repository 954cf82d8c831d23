#include "train/photo_pixel.h"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

namespace hashlight {
namespace {

TEST(PhotoPixel, TheSequenceCoversThePhotosSoonerThanChance) {
  constexpr int kWidth = 61, kHeight = 40, kPhotos = 3, kPixels = kWidth * kHeight * kPhotos;
  const std::vector<TrainingPhoto> photos(kPhotos, {.camera = {{kWidth, kHeight}}});
  for (const std::uint32_t first : {0U, 123'456'789U}) {
    std::set<std::tuple<const TrainingPhoto*, int, int>> seen;
    for (std::uint32_t i = 0; i < 2 * kPixels; ++i) {
      const PhotoPixel pixel = PhotoPixel::of_sequence({photos.data(), kPhotos}, first + i);
      ASSERT_LT(pixel.x, kWidth);
      ASSERT_LT(pixel.row, kHeight);
      seen.insert({pixel.photo, pixel.x, pixel.row});
    }
    EXPECT_GT(seen.size(), 0.97 * kPixels);  // Chance would see 86%.
  }
}

}  // namespace
}  // namespace hashlight
