#include "hashlight/view_files.h"

#include <tinyexr.h>

#include "image/srgb.h"
#include "scene/depth.h"
#include "support/errors.h"
#include "video/demo_model.h"

namespace hashlight::testing {
namespace {

/// Four values a pixel. A lone channel fills all four.
std::vector<float> exr_values(const std::filesystem::path& file) {
  float* values = nullptr;
  int width = 0, height = 0;
  EXPECT_EQ(LoadEXR(&values, &width, &height, file.c_str(), nullptr), TINYEXR_SUCCESS);
  const std::unique_ptr<float, decltype(&std::free)> owner(values, std::free);
  return {values, values + std::ptrdiff_t{4} * width * height};
}

TEST(ViewFiles, APictureKeepsItsAlphaOrCoversTheBackground) {
  const ScratchDir dir;
  const Picture picture{3, 1, {{{0.1F, 0.2F, 0.4F}, 0.5F}, {{1, 0.5F, 0}, 1}, {}}};
  Picture over_blue = picture;
  for (Rgba& pixel : over_blue.pixels) pixel = {pixel.over({0, 0, 1}), 1};
  for (const char* name : {"a.png", "a.EXR"}) {
    save_picture(dir / name, picture, std::nullopt);
    EXPECT_LT(difference(picture_of(load_photo(dir / name)), picture), 0.002) << name;
    EXPECT_NEAR(load_photo(dir / name).at(0, 0).alpha, 0.5, 0.003);
    save_picture(dir / name, picture, Vec3{0, 0, 1});
    EXPECT_LT(difference(picture_of(load_photo(dir / name)), over_blue), 0.002) << name;
    EXPECT_FALSE(load_photo(dir / name).has_alpha);
  }
  EXPECT_TRUE(fails_with("a.jpg: cannot write", [&] { check_picture_writable(dir / "a.jpg"); }));
}

TEST(ViewFiles, ExrIsLinearAndKeepsItsRange) {
  const ScratchDir dir;
  save_picture(dir / "a.exr", {1, 1, {{{0.5F, 1, 2}, 1}}}, Vec3{});
  EXPECT_NEAR(exr_values(dir / "a.exr").at(0), srgb_to_linear(0.5F), 1e-3);
  EXPECT_NEAR(exr_values(dir / "a.exr").at(2), srgb_to_linear(2), 1e-2);
}

TEST(ViewFiles, DepthIsExactAndNormalsKeepTheirSigns) {
  const ScratchDir dir;
  const SurfaceMap surface{1, 2, {1234567.125F, 0}, {}, {{-0.5F, 0.25F, 0.75F}, {}}};
  save_depth(dir / "depth.exr", surface);
  EXPECT_EQ(exr_values(dir / "depth.exr").at(0), 1234567.125F);
  EXPECT_EQ(exr_values(dir / "depth.exr").at(4), 0);
  save_normals(dir / "normals.exr", surface);
  EXPECT_EQ(exr_values(dir / "normals.exr"), (std::vector<float>{-0.5, 0.25, 0.75, 1, 0, 0, 0, 1}));
}

TEST(ViewFiles, DepthReadsBackFromEachFormat) {
  const ScratchDir dir;
  const SurfaceMap surface{3, 2, {0, 0.001F, 1.5F, 40.321F, 65.535F, 70}};
  for (const std::string name : {"d.exr", "d.npy", "d.png"}) {
    save_depth(dir / name, surface);
    const bool is_png = name == "d.png";
    const DepthMap map = load_depth(dir / name, is_png ? 0.001 : 1, {3, 2});
    ASSERT_EQ(map.width, 3);
    for (int i = 0; i < 5; ++i) EXPECT_NEAR(map.depths.at(i), surface.depths[i], 1e-5) << name;
    EXPECT_EQ(map.depths.at(5), is_png ? 0 : 70) << name;
  }
}

}  // namespace
}  // namespace hashlight::testing
