#include "train/resident_photos.h"

#include "nerf/model/batch.h"

#include <set>

#include "support/errors.h"

namespace hashlight {
namespace {

/// A photo whose pixels tell their row in red, and whose rays start at the height of their row.
struct RowPhoto {
  RowPhoto(int width, int height) {
    for (int i = 0; i < width * height; ++i) {
      bytes.insert(bytes.end(), {static_cast<std::uint8_t>(i / width), 0, 0, 255});
    }
    photo = {{{width, height, 1, 1, 0, 0, {LensModel::kOrthographic}}}, bytes.data()};
  }
  std::vector<std::uint8_t> bytes;
  TrainingPhoto photo;
};

/// The rows that a batch draws from.
std::set<int> rows_drawn(const TrainingPhoto& photo) {
  std::set<int> rows;
  for (int index = 0; index < 2000; ++index) {
    const TrainingRay ray = BatchPlan{}.draw_ray({&photo, 1}, {}, index);
    if (!ray.path.ray.exists()) continue;
    const auto row = static_cast<int>(std::lround(ray.target.x * 255));
    EXPECT_FLOAT_EQ(ray.path.ray.origin.y, -0.5F - static_cast<float>(row));
    rows.insert(row);
  }
  return rows;
}

TEST(ResidentPhotos, LeavesPhotosThatFitAlone) {
  const RowPhoto one(10, 9);
  ResidentPhotos rotation({one.photo}, 360);
  EXPECT_EQ(rotation.parts(), 1);
  EXPECT_EQ(rows_drawn(rotation.photos()[0]).size(), 9);
  EXPECT_FALSE(rotation.rotate(kMaxBatchRays));
}

TEST(ResidentPhotos, ShowsEveryRowOfEveryPhotoInTurnWithinItsRoom) {
  const RowPhoto photos[] = {{10, 37}, {6, 2}, {4, 64}};
  ResidentPhotos rotation({photos[0].photo, photos[1].photo, photos[2].photo}, 700);
  ASSERT_EQ(rotation.parts(), 4);
  const std::vector<TrainingPhoto> first(rotation.photos().begin(), rotation.photos().end());
  std::set<int> seen[3];
  for (int step = 0; step < 12; ++step) {
    const int index = rotation.rotate(kMaxBatchRays).value();
    const TrainingPhoto& part = rotation.photos()[index];
    EXPECT_LE(part.packed_bytes(), first[index].packed_bytes());
    seen[index].merge(rows_drawn(part));
  }
  for (int i = 0; i < 3; ++i) EXPECT_EQ(seen[i].size(), photos[i].photo.rows());
}

TEST(ResidentPhotos, SpreadsLargePartsOverSeveralSteps) {
  const RowPhoto large(4096, 512);
  ResidentPhotos rotation({large.photo}, large.bytes.size() / 2);
  int changes = 0;
  for (int step = 0; step < 40; ++step) changes += rotation.rotate(kMaxBatchRays) ? 1 : 0;
  EXPECT_EQ(changes, 10);
}

TEST(ResidentPhotos, SaysWhatToDoWithoutRoom) {
  const RowPhoto one(10, 9);
  EXPECT_TRUE(testing::fails_with("--max_device_mib", [&] { ResidentPhotos({one.photo}, 0); }));
}

TEST(TrainingRays, LeaveMaskedPixelsOut) {
  RowPhoto one(5, 4);
  for (int i = 0; i < 15; ++i) std::ranges::copy(std::array{255, 0, 255, 0}, &one.bytes[4 * i]);
  EXPECT_EQ(rows_drawn(one.photo), std::set{3});
}

}  // namespace
}  // namespace hashlight
