// Fitting photos into host memory.
#include "core/host_memory.h"
#include "scene/memory_plan.h"
#include "scene_fixture.h"

namespace hashlight::testing {
namespace {

using MemoryTest = SceneTest;

TEST_F(MemoryTest, TheTightestLimitCounts) {
  EXPECT_EQ(available_memory(dir.path()), std::nullopt);
  dir.write("proc/meminfo", "MemTotal: 900 kB\nMemFree: 1 kB\nMemAvailable:   100 kB\n");
  dir.write("proc/self/cgroup", "4:memory:/old\n0::/outer/inner\n");
  dir.write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
  EXPECT_EQ(available_memory(dir.path()), 102400U);

  dir.write("sys/fs/cgroup/outer/memory.max", "9000\n");
  dir.write("sys/fs/cgroup/outer/memory.current", "8000\n");
  dir.write("sys/fs/cgroup/outer/memory.stat", "anon 2000\ninactive_file 5000\nactive_file 1000\n");
  EXPECT_EQ(available_memory(dir.path()), 7000U);

  dir.write("sys/fs/cgroup/memory/old/memory.limit_in_bytes", "500\n");
  dir.write("sys/fs/cgroup/memory/old/memory.usage_in_bytes", "600\n");
  EXPECT_EQ(available_memory(dir.path()), 0U);
}

// Awkward input: hundreds of 12-megapixel photos.
TEST_F(MemoryTest, LargeCapturesAreSizedBeforeDecoding) {
  const std::vector frames(500, FrameSize{{4000, 3000}});
  for (const auto& [gib, downscale] : {std::pair{90U, 1}, {12U, 2}, {6U, 3}}) {
    Names notes;
    options.max_photo_bytes = std::uint64_t{gib} << 30;
    EXPECT_EQ(plan_memory(frames, options, notes).downscale, downscale);
    EXPECT_EQ(notes.size(), downscale > 1 ? 1U : 0U);
  }
}

TEST_F(MemoryTest, PhotosThatDoNotFitAreDownscaledWithANote) {
  options.max_photo_bytes = 8 * 6 * 4;
  EXPECT_EQ(load(kFocal).notes, Names{});
  --options.max_photo_bytes;
  const Scene scene = load(kFocal);
  EXPECT_EQ(summary(scene.frames.at(0)), "4x3 f 5 5 c 2 1.5");
  EXPECT_TRUE(has_note(scene, "as by --downscale 2"));
}

}  // namespace
}  // namespace hashlight::testing
