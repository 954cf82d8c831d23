#include "session/live/asset_view.h"

#include <gtest/gtest.h>

namespace hashlight::live {
namespace {

/// A matte square that faces +x, in a light that comes from around +y.
std::shared_ptr<const Asset> side_lit_card() {
  Asset asset{{.positions = {{0, -1, -1}, {0, 1, -1}, {0, 1, 1}, {0, -1, 1}},
               .uvs = {{0, 1}, {1, 1}, {1, 0}, {0, 0}},
               .faces = {{0, 1, 2}, {0, 2, 3}},
               .texture = {1, {{255, 102, 0}}},
               .roughness_metalness = {1, {{0, 204, 51}}}},
              LinearImage::filled(16, 1, {})};
  asset.environment.texels[3].rgb = asset.environment.texels[4].rgb = {4, 4, 4};
  return std::make_shared<const Asset>(asset);
}

TEST(AssetViewTest, ShowsEachMapAsItIsStoredAndTurnsTheLightAnticlockwise) {
  AssetView view;
  view.set_asset(side_lit_card());
  const auto color = [&](const AssetLook& look) {
    view.set_look(look);
    view.update({.backend = BackendChoice::kCpu});
    const Camera front{{1, 1, 9, 9, 0.5F, 0.5F}, {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}, {3, 0.2, 0}}};
    return view.model()->renderable().render(front, {.samples_per_pixel = 64}).pixels[0].rgb;
  };
  EXPECT_LT(length(color({AssetMap::kBaseColor}) - Vec3{1, 0.4F, 0}), 0.01);
  EXPECT_LT(length(color({AssetMap::kRoughness}) - Vec3{0.8F, 0.8F, 0.8F}), 0.01);
  EXPECT_LT(length(color({AssetMap::kMetalness}) - Vec3{0.2F, 0.2F, 0.2F}), 0.01);
  EXPECT_LT(length(color({AssetMap::kNormals}) - Vec3{0.5F, 0.5F, 1}), 0.01);
  EXPECT_GT(color({.degrees = -90}).x, 0.5);
  EXPECT_LT(color({.degrees = 90}).x, 0.01);
  const auto blue = std::make_shared<LinearImage>(LinearImage::filled(1, 1, {0, 0, 9}));
  EXPECT_LT(color({.environment = blue, .degrees = -90}).x, 0.01);

  view.set_look(std::nullopt);
  EXPECT_TRUE(view.replaces_model());
  view.update({});
  EXPECT_EQ(view.model(), nullptr);
}

}  // namespace
}  // namespace hashlight::live
