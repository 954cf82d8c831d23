// The page with splats, as a file. tests/browser/ opens it in a browser.
#include <gtest/gtest.h>

#include "core/base64.h"
#include "core/file.h"
#include "page/splat_page.h"
#include "page/view.h"
#include "splats/formats/packed.h"
#include "splats/random_splats.h"
#include "support/engine_contract.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

class SplatPage : public ::testing::Test {
 protected:
  static SplatModel opened(const std::filesystem::path& file) {
    return {file, {.backend = BackendChoice::kCpu}};
  }

  ScratchDir dir;
  SplatModel model{random_splats(60, 8), {.backend = BackendChoice::kCpu}};
  const Camera camera = camera_on_cube(48, 36);
};

TEST(Base64, MatchesRfc4648AndComesBackAtEachLength) {
  EXPECT_EQ(to_base64(std::vector<std::uint8_t>{'f', 'o', 'o', 'b'}), "Zm9vYg==");
  Random random(1, 0);
  for (std::vector<std::uint8_t> bytes; bytes.size() < 40;) {
    EXPECT_EQ(from_base64(to_base64(bytes) + "\r\n"), bytes);
    bytes.push_back(static_cast<std::uint8_t>(random.uniform3().x * 256));
  }
}

TEST_F(SplatPage, OpensAsTheSameModelInTheDatasetsFrame) {
  const WorldFrame world{{turn_about(normalize(Vec3d{1, 2, 3}), 1.1), 250, {1, -2, 3}}};
  for (const WorldFrame& frame : {WorldFrame{}, world}) {
    model.workspace().frame = frame;
    SplatModel again = opened(dir.write("a.html", page::splat_page(model, {"<a>"})));
    EXPECT_EQ(again.count(), 60);
    EXPECT_LT(largest_difference(again.render(camera), model.render(camera)), 0.1);
    EXPECT_TRUE(again.take_warnings().empty());
  }
}

TEST_F(SplatPage, ACutPageIsRefusedEvenBetweenBatches) {
  SplatModel many(random_splats(splats::kSplatsPerBatch + 1, 2, 0.002F, 0),
                  {.backend = BackendChoice::kCpu});
  const std::string text = page::splat_page(many, {});
  EXPECT_EQ(opened(dir.write("a.html", text)).count(), many.count());
  for (const std::size_t end : {text.rfind("<script"), text.size() / 2}) {
    EXPECT_TRUE(fails_with("cut short", [&] { opened(dir.write("a.html", text.substr(0, end))); }));
  }
}

TEST(PackedSplats, KeepTheirPlacesNearAndFar) {
  std::vector<Splat> given = random_splats(200, 3, 0.01F).splats;
  for (std::size_t i = 0; i < given.size(); ++i) {
    given[i].shape.position = given[i].shape.position * std::pow(1.05F, static_cast<float>(i));
  }
  std::vector<Splat> back;
  EXPECT_EQ(splats::unpack_batch(splats::pack_batch(given, {.degree = 3}), back).count, 200);
  for (const Splat& splat : given) {
    const Vec3 place = splat.shape.position;
    EXPECT_TRUE(std::ranges::any_of(back, [&](const Splat& other) {
      return length(other.shape.position - place) < 1.5e-4F * (1 + length(place));
    }));
  }
}

TEST(PackedSplats, ADeadZoneDropsFaintHarmonicsAndTheirBytes) {
  const std::vector<Splat> given = random_splats(500, 4).splats;
  const std::vector<std::uint8_t> thin = splats::pack_batch(given, {.degree = 3}, 8);
  EXPECT_LT(2 * thin.size(), splats::pack_batch(given, {.degree = 3}).size());
  std::vector<Splat> back;
  splats::unpack_batch(thin, back);
  EXPECT_EQ(back.front().colors.harmonics[5], Vec3{});
}

TEST(PageView, IsLevelAndKeepsTheShorterSideOfAnyPicture) {
  for (const Vec3d from : {Vec3d{1.5, -3, 1}, Vec3d{0, 0, 3}}) {
    const Camera photo = camera_on_cube(40, 60, {}, from);
    Camera square = photo;
    square.intrinsics.fx = square.intrinsics.fy;
    const page::View view = page::View::of(square, {});
    const Camera wide = view.camera(100, 40), tall = view.camera(40, 100);
    EXPECT_NEAR(wide.intrinsics.fy, photo.intrinsics.fy, 1e-3);
    EXPECT_NEAR(tall.intrinsics.fx, photo.intrinsics.fy, 1e-3);
    EXPECT_NEAR(wide.pose.rotation.x.z, 0, 1e-9);
    EXPECT_GT(dot(wide.pose.rotation.z, photo.pose.rotation.z), 0.99);
  }
}

}  // namespace
}  // namespace hashlight::testing
