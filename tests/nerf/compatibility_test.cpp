// Files that earlier releases saved must keep their looks. If this fails, change the code: never
// save these files again. docs/snapshots.md says how they were made.
#include "hashlight/testbed.h"
#include "image/metrics.h"
#include "support/cuda.h"
#include "support/files.h"

namespace hashlight {
namespace {

std::filesystem::path kept_file(const std::string& name) {
  return testing::source_dir() / "tests" / "nerf" / "data" / name;
}

double kept_snapshot_psnr(const std::string& name, BackendChoice backend) {
  Testbed testbed({.backend = backend, .snapshot = kept_file(name + ".hlight")});
  const Picture picture = testbed.render(testbed.home_view(), kCarefulRender);
  return score(picture, load_photo(kept_file(name + ".png")), {}).psnr;
}

class KeptSnapshot : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Versions, KeptSnapshot,
                         ::testing::Values("demo-v1", "demo-v2", "demo-v3"));

TEST_P(KeptSnapshot, RendersItsPictureOnTheCpu) {
  EXPECT_GT(kept_snapshot_psnr(GetParam(), BackendChoice::kCpu), 50);
}

TEST_P(KeptSnapshot, RendersItsPictureOnTheGpu) {
  SKIP_WITHOUT_GPU();
  EXPECT_GT(kept_snapshot_psnr(GetParam(), BackendChoice::kCuda), 40);
}

TEST_P(KeptSnapshot, TrainsOnFromItsStep) {
  Testbed testbed(
      {.backend = BackendChoice::kCpu,
       .scene = std::make_shared<Scene>(load_scene(testing::demo_dir(), {.downscale = 2})),
       .snapshot = kept_file(GetParam() + ".hlight")});
  testbed.set_budget({.steps = 1});
  EXPECT_FALSE(testbed.train(0));
  EXPECT_EQ(testbed.stats().step, 601);
}

}  // namespace
}  // namespace hashlight
