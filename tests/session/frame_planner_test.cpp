#include "session/live/frame_planner.h"

#include <gtest/gtest.h>

#include <set>

#include "math/random.h"

namespace hashlight::live {
namespace {

const Pace kCpuPace = Pace::of({.backend = "cpu"}), kGpuPace = Pace::of({.backend = "cuda"});
const ViewRequest kView{{{1000, 700, 900, 900, 500, 350, {}}, {}},
                        {.samples_per_pixel = 4, .snap_to_pixel_centers = false}};

/// A planner on a pretend clock, with a device that takes `full_cost` for a frame of full size.
struct Simulation {
  double full_cost = 0;
  FramePlanner planner{kCpuPace};
  ViewRequest view = kView;
  double overhead = 0;  ///< Of each frame.
  double now = 0, drawing_seconds = 0, last_cost = 0;

  FrameRequest draw(bool training, double noise = 1) {
    const PlannedFrame plan = planner.next(training).value();
    const Intrinsics& size = plan.request.camera.intrinsics;
    last_cost = overhead + noise * full_cost * size.width * size.height / (1000 * 700) *
                               plan.request.options.samples_per_pixel;
    now = std::max(now, plan.due) + last_cost;
    drawing_seconds += last_cost;
    planner.drawn(plan, last_cost, now);
    return plan.request;
  }

  FrameRequest drag(double noise = 1) {
    planner.look(view, now);
    return draw(false, noise);
  }
};

TEST(FramePlanner, SlowSplatsAreDrawnWholeAndNeverTiny) {
  Simulation device{3, FramePlanner(kCpuPace, Drawing::kRasterized)};
  for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(device.drag().camera.intrinsics.width, 500);
  while (device.planner.next(false)) {
    const FrameRequest request = device.draw(false);
    EXPECT_EQ(request.bands, 1);
    EXPECT_EQ(request.options.samples_per_pixel, 1);
  }
}

TEST(FramePlanner, ANoisyModelGetsEverMoreSamplesUntilTheCameraMoves) {
  Simulation device{0.002, FramePlanner(kCpuPace, Drawing::kPathTraced)};
  device.drag();
  std::vector<int> samples;
  while (device.planner.next(false))
    samples.push_back(device.draw(false).options.samples_per_pixel);
  std::erase(samples, 1);
  EXPECT_EQ(samples, (std::vector<int>{4, 16, 64}));
  EXPECT_LE(device.drag().options.samples_per_pixel, 4);
}

TEST(FramePlanner, FramesThatFollowTheCameraFitTheirTimeAndSeldomChangeSize) {
  for (const double full_cost : {0.002, 0.05, 0.2, 3.0}) {
    Simulation device{full_cost};
    device.drag();
    std::set<int> widths;
    Random random(5, 0);
    for (int frame = 0; frame < 100; ++frame) {
      const FrameRequest request = device.drag(0.9 + 0.2 * random.uniform());
      EXPECT_EQ(request.bands, 1);
      EXPECT_LT(device.last_cost, 1.5 * kCpuPace.follow_seconds);
      EXPECT_GT(device.last_cost, std::min(0.8 * full_cost, kCpuPace.follow_seconds / 4));
      widths.insert(request.camera.intrinsics.width);
    }
    EXPECT_LE(widths.size(), 2);
  }
}

TEST(FramePlanner, AfterASlowFrameThePictureStaysCoarseForAWhile) {
  Simulation device{0.02};
  for (int frame = 0; frame < 3; ++frame) device.drag();
  EXPECT_EQ(device.drag(10).camera.intrinsics.width, 1000);
  for (int frame = 0; frame < 10; ++frame) {
    const FrameRequest coarse = device.drag();
    EXPECT_LT(coarse.camera.intrinsics.width, 1000);
    EXPECT_EQ(coarse.full_width, 1000);
  }
  device.now += 2;
  device.drag();
  EXPECT_EQ(device.drag().camera.intrinsics.width, 1000);
}

TEST(FramePlanner, APausedViewSharpensThenIsAntiAliasedThenRests) {
  Simulation device{3};
  EXPECT_FALSE(device.planner.next(false));
  FrameRequest last = device.drag();
  for (int frame = 0; frame < 20 && device.planner.next(false); ++frame) {
    const FrameRequest request = device.draw(false);
    const Intrinsics& size = request.camera.intrinsics;
    EXPECT_GE(size.width, last.camera.intrinsics.width);
    EXPECT_NEAR(size.fx / static_cast<float>(size.width), 0.9, 1e-5);
    EXPECT_LT(device.last_cost / request.bands, 0.11);
    last = request;
  }
  EXPECT_EQ(last.camera.intrinsics.width, 1000);
  EXPECT_FALSE(last.options.snap_to_pixel_centers);
  EXPECT_FALSE(device.planner.next(false));
  device.planner.trained(1);
  EXPECT_TRUE(device.planner.next(false));
}

TEST(FramePlanner, AGpuTakesLongStepsAlongRaysOnlyWhileTheCameraMoves) {
  for (const bool training : {false, true}) {
    Simulation device{0.0001, FramePlanner(kGpuPace)};
    device.view.options.step_scale = 0.5;
    for (int frame = 0; frame < 3; ++frame) EXPECT_EQ(device.drag().options.step_scale, 1);
    const FrameRequest at_rest = device.draw(training);
    EXPECT_EQ(at_rest.options.step_scale, 0.5);
    EXPECT_EQ(at_rest.camera.intrinsics.width, 1000);
    EXPECT_EQ(at_rest.options.samples_per_pixel, 1);  // A job leaves no time for more.
    EXPECT_EQ(device.draw(training).options.samples_per_pixel, 4);

    device.view.adapt_resolution = false;
    EXPECT_EQ(device.drag().options.step_scale, 0.5);
  }
}

TEST(FramePlanner, AFixedCostOfFramesDoesNotKeepATrainingViewTiny) {
  Simulation device{.full_cost = 0.003, .planner = FramePlanner(kGpuPace), .overhead = 0.009};
  int width = device.drag().camera.intrinsics.width;
  while (device.now < 0.5) {
    device.planner.trained(device.now - device.drawing_seconds);
    width = device.draw(true).camera.intrinsics.width;
  }
  EXPECT_EQ(width, 1000);
}

TEST(FramePlanner, AtRestTrainingKeepsMostOfTheTime) {
  for (const double full_cost : {0.002, 0.02, 3.0}) {
    Simulation device{full_cost};
    device.drag();
    while (device.now < 120) {
      device.planner.trained(device.now - device.drawing_seconds);
      device.draw(true);
    }
    EXPECT_LT(device.drawing_seconds / device.now, 0.15);
    EXPECT_GT(device.last_cost, std::min(0.99 * full_cost, 0.4));
  }
}

TEST(FramePlanner, OnAGpuATrainingViewIsAntiAliasedAndCostsLittle) {
  for (const double full_cost : {0.0013, 0.0055}) {
    Simulation device{full_cost, FramePlanner(kGpuPace)};
    FrameRequest last = device.drag();
    while (device.now < 4) {
      device.planner.trained(device.now - device.drawing_seconds);
      last = device.draw(true);
    }
    EXPECT_LT(device.drawing_seconds / device.now, 0.06);
    EXPECT_EQ(last.camera.intrinsics.width, 1000);
    EXPECT_EQ(last.options.samples_per_pixel, 4);
  }
}

TEST(FramePlanner, KeepsTheLensAndHeedsAFixedResolution) {
  Simulation device{3};
  device.view.camera.intrinsics.lens.model = LensModel::kPanorama;
  device.view.options.aperture = 0.1F;
  const FrameRequest small = device.drag();
  EXPECT_EQ(small.camera.intrinsics.lens.model, LensModel::kPanorama);
  EXPECT_GT(small.options.samples_per_pixel, 1);
  device.view.adapt_resolution = false;
  EXPECT_EQ(device.drag().camera.intrinsics.width, 1000);
}

}  // namespace
}  // namespace hashlight::live
