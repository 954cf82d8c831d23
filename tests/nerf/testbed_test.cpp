// Training, rendering and snapshots through the public API, on both backends.
#include "hashlight/testbed.h"

#include <malloc.h>

#include <algorithm>
#include <numeric>

#include "hashlight/evaluation.h"
#include "math/scalar.h"
#include "support/cuda.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

using testing::fails_with;
using testing::ScratchDir;

double psnr_on(Testbed& testbed, const std::vector<const Frame*>& frames,
               int samples_per_pixel = 1) {
  std::vector<View> views;
  views.reserve(frames.size());
  for (const Frame* frame : frames)
    views.push_back({frame->image, frame->camera, &frame->photo, {}});
  EvaluationOptions options;
  options.render.samples_per_pixel = samples_per_pixel;
  return evaluate(testbed, views, options).mean.psnr;
}

float largest_difference(const Picture& a, const Picture& b) {
  float largest = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    largest = std::max(largest, length(a.pixels[i].rgb - b.pixels.at(i).rgb));
  }
  return largest;
}

class OnBackend : public ::testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override {
    if (GetParam() == BackendChoice::kCuda) {
      SKIP_WITHOUT_GPU();
    }
  }

  /// The CPU's preset, so that both backends do the same work.
  TestbedSetup demo() const {
    TestbedSetup setup;
    setup.backend = GetParam();
    setup.scene = scene_;
    setup.network = "cpu";
    return setup;
  }
  TestbedSetup from(const std::filesystem::path& snapshot, bool with_photos = false) const {
    TestbedSetup setup;
    setup.backend = GetParam();
    setup.scene = with_photos ? scene_ : nullptr;
    setup.snapshot = snapshot;
    return setup;
  }

  static void train(Testbed& testbed, int steps) {
    testbed.set_budget({steps, std::nullopt});
    while (testbed.train(1)) {
    }
  }
  /// Trains until the testbed has gone back.
  static void diverge(Testbed& testbed) {
    // Adam then divides by nothing wherever a gradient vanishes.
    testbed.configure({"optimizer.learning_rate=10", "optimizer.beta2=0", "optimizer.epsilon=1e-30",
                       "optimizer.l2_reg=0"});
    while (testbed.take_warnings().empty()) ASSERT_TRUE(testbed.train(0));
  }
  double held_out_psnr(Testbed& testbed) const {
    return psnr_on(testbed, held_out_frames(*scene_));
  }

  static std::shared_ptr<const Scene> load_demo() {
    SceneOptions options;
    options.downscale = 4;
    return std::make_shared<const Scene>(load_scene(testing::demo_dir(), options));
  }

  std::shared_ptr<const Scene> scene_ = load_demo();
  ScratchDir dir_;
};

TEST_P(OnBackend, LearnsTheDemoSceneTo26DbIn400Steps) {
  Testbed testbed(demo());
  EXPECT_LT(held_out_psnr(testbed), 15);
  train(testbed, 400);
  EXPECT_EQ(testbed.stats().step, 400);
  EXPECT_EQ(testbed.stats().progress, 1);
  EXPECT_GT(held_out_psnr(testbed), 26);
}

TEST_P(OnBackend, ASnapshotRendersTheSamePicturesWithoutThePhotos) {
  Testbed original(demo());
  train(original, 50);
  const Picture picture = original.render(original.home_view());
  for (const bool with_optimizer : {false, true}) {
    original.save_snapshot(dir_ / "a.hlight", with_optimizer);
    Testbed loaded(from(dir_ / "a.hlight"));
    EXPECT_FALSE(loaded.can_train());
    EXPECT_EQ(loaded.stats().step, 50);
    EXPECT_EQ(largest_difference(loaded.render(loaded.home_view()), picture), 0);
  }
}

TEST_P(OnBackend, ASnapshotMovesToTheCpuAndResumes) {
  Testbed original(demo());
  train(original, 60);
  const double before = held_out_psnr(original);
  original.save_snapshot(dir_ / "a.hlight");

  TestbedSetup setup = from(dir_ / "a.hlight", true);
  setup.backend = BackendChoice::kCpu;
  Testbed moved(setup);
  EXPECT_NEAR(held_out_psnr(moved), before, 0.05);
  train(moved, 30);
  moved.save_snapshot(dir_ / "b.hlight");

  Testbed back(from(dir_ / "b.hlight", true));
  EXPECT_NEAR(held_out_psnr(back), held_out_psnr(moved), 0.05);
  train(back, 30);
  EXPECT_EQ(back.stats().step, 120);
  EXPECT_GT(held_out_psnr(back), before + 1);
}

TEST_P(OnBackend, ASnapshotRemembersOnlyAnUnfinishedBudget) {
  Testbed original(demo());
  original.set_budget({.steps = 8});
  for (int step = 0; step < 6; ++step) original.train(0);
  original.save_snapshot(dir_ / "a.hlight");
  Testbed(from(dir_ / "a.hlight")).save_snapshot(dir_ / "a.hlight");

  Testbed resumed(from(dir_ / "a.hlight", true));
  resumed.set_budget({.seconds = original.stats().seconds});
  EXPECT_DOUBLE_EQ(resumed.stats().progress, 0.5);
  resumed.set_budget({.steps = 2});
  EXPECT_EQ(resumed.stats().progress, 0.75);
  EXPECT_TRUE(resumed.train(0));
  EXPECT_FALSE(resumed.train(0));
  resumed.save_snapshot(dir_ / "a.hlight");

  Testbed finished(from(dir_ / "a.hlight", true));
  finished.set_budget({.steps = 2});
  EXPECT_EQ(finished.stats().progress, 0);
}

TEST_P(OnBackend, DivergenceReturnsToTheLastSaveWithItsPictureAndItsBudget) {
  TestbedSetup setup = demo();
  setup.overrides = {"training.batch_size=1024"};
  Testbed testbed(setup);
  testbed.set_budget({.steps = 200});
  for (int step = 0; step < 20; ++step) testbed.train(0);
  testbed.save_snapshot(dir_ / "a.hlight");
  const Picture saved = testbed.render(testbed.home_view());

  diverge(testbed);
  EXPECT_EQ(testbed.stats().step, 20);
  EXPECT_EQ(testbed.stats().progress, 0.1);
  EXPECT_EQ(largest_difference(testbed.render(testbed.home_view()), saved), 0);
}

TEST_P(OnBackend, JustEnoughMemoryToTrainIsEnoughToSaveGoBackAndStartOver) {
  if (GetParam() != BackendChoice::kCuda) GTEST_SKIP() << "the limit is on a GPU's memory";
  TestbedSetup setup = demo();
  setup.network = "gpu";
  const auto is_refused = [&](int mib) {
    setup.max_device_mib = mib;
    return static_cast<bool>(fails_with("--max_device_mib", [&] { const Testbed testbed(setup); }));
  };
  std::vector<int> limits(4096);
  std::iota(limits.begin(), limits.end(), 1);
  setup.max_device_mib = *std::ranges::partition_point(limits, is_refused);
  RecordProperty("max_device_mib", static_cast<int>(setup.max_device_mib));

  for (int start = 0; start < 2; ++start) {
    Testbed testbed(setup);
    testbed.set_budget({.steps = 500});
    for (int step = 0; step < 20; ++step) testbed.train(0);
    testbed.save_snapshot(dir_ / "a.hlight");
    diverge(testbed);
    EXPECT_EQ(testbed.stats().step, 20);
    // This picture fits only while the photos and batches make way.
    EXPECT_EQ(testbed.render(pinhole_view(testbed.home_view(), 2560, 1440)).width, 2560);
    testbed.save_snapshot(dir_ / "a.hlight");
    EXPECT_TRUE(testbed.take_warnings().empty());
  }
  EXPECT_EQ(Testbed(from(dir_ / "a.hlight")).stats().step, 20);
}

TEST_P(OnBackend, RendersInstantNgpSnapshotsWithin40Db) {
  SKIP_WITHOUT_SHARED();
  for (const char* name : {"lego", "fox"}) {
    const std::filesystem::path folder = testing::shared_dir() / "reference" / name;
    Testbed testbed(from(folder / "model.ingp"));
    const Scene views = load_scene(folder / "views.json");
    ASSERT_EQ(views.frames.size(), 3);
    for (const Frame& frame : views.frames) {
      EXPECT_GT(psnr_on(testbed, {&frame}, 2), 40) << name << ' ' << frame.image;
    }
  }
}

TEST_P(OnBackend, SparsePointsOrStereoKeepTheSpaceAroundCamerasEmpty) {
  Scene scene = *scene_;
  scene.framing.extent = 4;
  const Vec3d center = scene.framing.to_dataset({0.5, 0.5, 0.5});
  const auto part_way = [&](double share) {
    return center * share + scene.frames.front().camera.pose.position * (1 - share);
  };
  const auto densities = [&](int points, int stereo_photos = 0) {
    scene.points.assign(points, center);
    scene.points.push_back(part_way(0.1));  // A stray.
    TestbedSetup setup = demo();
    setup.scene = std::make_shared<const Scene>(scene);
    setup.overrides = {"training.stereo_photos=" + std::to_string(stereo_photos)};
    Testbed testbed(setup);
    train(testbed, 1);
    return testbed.densities(std::vector{part_way(0.4), part_way(0.95)});
  };
  EXPECT_GT(densities(10)[0], 0);
  EXPECT_EQ(densities(10, 24)[0], 0);
  EXPECT_EQ(densities(1000)[0], 0);
  EXPECT_GT(densities(1000)[1], 0);
}

TEST_P(OnBackend, LearnsLightBeyondWhite) {
  Scene scene = *scene_;
  for (Frame& frame : scene.frames) frame.photo.format.range = 3;
  TestbedSetup setup = demo();
  setup.scene = std::make_shared<const Scene>(scene);
  Testbed testbed(setup);
  train(testbed, 100);
  const Picture picture = testbed.render(testbed.home_view());
  const auto is_bright = [](const Rgba& pixel) { return max_component(pixel.rgb) > 1.5F; };
  EXPECT_GT(std::ranges::count_if(picture.pixels, is_bright), picture.pixels.size() / 50);
}

TEST_P(OnBackend, OneSceneAfterAnotherLeavesMemoryFlat) {
  const auto open_and_use = [&] {
    scene_ = load_demo();
    Testbed testbed(demo());
    train(testbed, 1);
    testbed.render(pinhole_view(testbed.home_view(), 8, 8));
    return testbed.peak_device_mib();
  };
  const auto heap_mib = [] {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
  };
  const double device = open_and_use();
  const double heap = heap_mib();
  for (int i = 0; i < 4; ++i) EXPECT_LE(open_and_use(), device + 4);
  EXPECT_LT(heap_mib(), heap + 0.25);
}

TEST_P(OnBackend, RefusesWhatItCannotDo) {
  Testbed testbed(demo());
  testbed.set_budget({0, std::nullopt});
  EXPECT_FALSE(testbed.train(1));
  EXPECT_EQ(testbed.stats().step, 0);
  EXPECT_TRUE(fails_with("cannot render 0x0", [&] { testbed.render({}); }));

  testbed.save_snapshot(dir_ / "a.hlight");
  TestbedSetup setup = from(dir_ / "a.hlight");
  EXPECT_TRUE(fails_with("no photos", [&] { Testbed(setup).train(1); }));
  setup.overrides = {"encoding.n_levels=3"};
  EXPECT_TRUE(fails_with("cannot change", [&] { const Testbed reshaped(setup); }));
}

INSTANTIATE_TEST_SUITE_P(Testbed, OnBackend,
                         ::testing::Values(BackendChoice::kCpu, BackendChoice::kCuda),
                         [](const auto& test) {
                           return test.param == BackendChoice::kCpu ? "Cpu" : "Cuda";
                         });

}  // namespace
}  // namespace hashlight
