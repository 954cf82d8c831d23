// Mending the depth of a patterned floor, from exact photos of it.
#include "extract/agreement/agreement.h"

#include <gtest/gtest.h>

#include "image/photo.h"
#include "math/rotation.h"

namespace hashlight {
namespace {

/// The floor is at z = 0. The first view's depth has a pit in its middle.
class PittedFloor : public ::testing::Test {
 protected:
  static constexpr int kSide = 48, kMiddle = kSide / 2 * kSide + kSide / 2;
  static constexpr float kPit = 4;  ///< In cells.

  PittedFloor() {
    for (int i = 0; i < 16; ++i) {
      const Vec3d back = normalize(Vec3d{std::cos(2.4 * i), std::sin(2.4 * i), 3 - 0.1 * i});
      const Camera camera{{kSide, kSide, 160, 160, kSide / 2.0F, kSide / 2.0F},
                          {rotation_with_z(back, {0, 0, 1}), back * 4}};
      const Pinhole pinhole(camera.intrinsics, camera.pose.rotation.as<float>(),
                            camera.pose.position.as<float>());
      DepthMap map{kSide, kSide};
      Photo photo = blank_photo(kSide, kSide);
      for (int pixel = 0; pixel < kSide * kSide; ++pixel) {
        const auto [y, x] = std::div(pixel, kSide);
        const float depth = -pinhole.position.z / pinhole.ray(x, y).z;
        const Vec3 p = pinhole.position + pinhole.ray(x, y) * depth;
        const float grey =
            0.5F + 0.2F * std::sin(31 * p.x + 9 * p.y) + 0.2F * std::sin(37 * p.y - 13 * p.x);
        write_pixel(photo, pixel, {grey, grey, grey}, 1);
        const bool is_sunken = i == 0 && std::hypot(x - kSide / 2, y - kSide / 2) < 8;
        map.depths.push_back(depth + (is_sunken ? kPit * static_cast<float>(region.cell) : 0));
      }
      views.emplace_back(camera, region, map);
      photos.emplace_back(views.back(), camera, photo);
    }
  }

  Region region = Region::of({{}, {2, 2, 2}}, 80);
  std::vector<RenderedView> views;
  std::vector<GreyPhoto> photos;
};

TEST_F(PittedFloor, MatchingThePhotosFillsThePit) {
  const float sunken = views[0].depth(kMiddle), sound = views[1].depth(kMiddle);
  match_photos(views, photos, region, 0, {});
  EXPECT_NEAR(views[0].depth(kMiddle), sunken - kPit, 1);
  EXPECT_NEAR(views[1].depth(kMiddle), sound, 0.5);
}

TEST_F(PittedFloor, AWideMarginKeepsADepthThatMatchesFairlyWell) {
  const float sunken = views[0].depth(kMiddle);
  match_photos(views, photos, region, 0.5F, {});
  EXPECT_EQ(views[0].depth(kMiddle), sunken);
  match_photos(views, photos, region, 0.02F, {});
  EXPECT_NEAR(views[0].depth(kMiddle), sunken - kPit, 1);
}

TEST_F(PittedFloor, WhatOneViewAloneSeesIsForgotten) {
  forget_unconfirmed(views, region, 1.5F);
  EXPECT_EQ(views[0].depth(kMiddle), 0);
  EXPECT_GT(views[0].depth(kMiddle + 12), 100);
}

}  // namespace
}  // namespace hashlight
