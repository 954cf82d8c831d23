// Each stage of the CUDA backend against the CPU's.
#include "support/cuda.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>

#include "device/memory.h"
#include "splats/density_control.h"
#include "splats/random_splats.h"

namespace hashlight::testing {
namespace {

using namespace splats;

/// The distance between two lists of floats, against the length of the first.
template <typename T, typename Part>
double mismatch(const std::vector<T>& expected, const std::vector<T>& found, const Part& part) {
  EXPECT_EQ(found.size(), expected.size());
  double error = 0, size = 1e-30;
  for (std::size_t i = 0; i < std::min(found.size(), expected.size()); ++i) {
    const Vec3 wanted = part(expected[i]);
    error += square(length(part(found[i]) - wanted));
    size += square(length(wanted));
  }
  return std::sqrt(error / size);
}

class SplatsOnCuda : public ::testing::TestWithParam<LensModel> {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    gpu = make_splat_backend({.cuda = true});
    std::vector<Splat> all = random_splats(3000, 5, 0.06F).splats;
    for (const Splat& large : random_splats(12, 6, 1.5F).splats) all.push_back(large);
    on_both([&](SplatBackend& backend) {
      backend.load(all);
      backend.start_training(4000);
      backend.draw(view);
    });
  }

  template <typename Work>
  void on_both(const Work& work) {
    work(*cpu);
    work(*gpu);
  }

  void step() {
    on_both([&](SplatBackend& backend) {
      backend.draw(view);
      backend.backward(target_of(photo, 0.2F));
      backend.update({0.2F, 0.02F, 0.005F, 0.05F, 0.02F, 0.01F, 0.002F});
    });
  }

  void expect_same_splats() {
    const std::vector<Splat> a = cpu->splats(), b = gpu->splats();
    EXPECT_LT(mismatch(a, b, [](const Splat& s) { return s.shape.position; }), 1e-3);
    EXPECT_LT(mismatch(a, b, [](const Splat& s) { return s.shape.log_scale; }), 1e-3);
    EXPECT_LT(mismatch(a, b, [](const Splat& s) { return s.shape.rotation.xyz; }), 2e-3);
    EXPECT_LT(mismatch(a, b, [](const Splat& s) { return Vec3{s.shape.opacity_logit}; }), 4e-3);
    EXPECT_LT(mismatch(a, b, [](const Splat& s) { return s.colors.harmonics[0]; }), 4e-3);
    EXPECT_LT(mismatch(a, b, [](const Splat& s) { return s.colors.harmonics[15]; }), 1e-2);
  }

  const Photo photo = striped_photo(203, 141);
  const SplatView view = SplatView::of(camera_on_cube(203, 141, {GetParam(), 0.05F}), 0.2F, 3);
  std::unique_ptr<SplatBackend> cpu = make_cpu_backend(), gpu;
};

TEST_P(SplatsOnCuda, DrawTheSame) {
  on_both([](SplatBackend& backend) { backend.tone(0.5F, ToneCurve::kAces); });
  const Picture a = cpu->read_picture(), b = gpu->read_picture();
  EXPECT_LT(mismatch(a.pixels, b.pixels, [](const Rgba& p) { return p.rgb; }), 1e-3);
  EXPECT_LT(mismatch(a.pixels, b.pixels, [](const Rgba& p) { return Vec3{p.alpha}; }), 1e-3);
  EXPECT_LT(mismatch(cpu->read_depths().depths, gpu->read_depths().depths,
                     [](float depth) { return Vec3{depth}; }),
            1e-2);
  gpu->load({});
  EXPECT_EQ(gpu->draw(view), 0);
  EXPECT_EQ(gpu->read_picture().pixels[100].alpha, 0);
}

TEST_P(SplatsOnCuda, FindTheSameGradients) {
  on_both([&](SplatBackend& backend) { backend.backward(target_of(photo, 0.2F)); });
  EXPECT_NEAR(gpu->tally().squared_error / cpu->tally().squared_error, 1, 1e-3);
  EXPECT_NEAR(gpu->tally().drawn[1] / cpu->tally().drawn[1], 1, 1e-3);
  EXPECT_NEAR(gpu->tally().wanted[2] / cpu->tally().wanted[2], 1, 1e-3);
  const std::vector<FootprintGradient> a = cpu->gradients(), b = gpu->gradients();
  for (int i = 0; i < FootprintGradient::kCount; ++i) {
    const auto part = [&](const FootprintGradient& d) {
      return Vec3{std::bit_cast<std::array<float, FootprintGradient::kCount>>(d)[i]};
    };
    EXPECT_LT(mismatch(a, b, part), 0.01) << i;
  }
}

TEST_P(SplatsOnCuda, StepSplitAndPruneAlike) {
  step();
  step();
  expect_same_splats();
  std::vector<float> a, b;
  cpu->find_urges({1, 0.5F, true}, a);
  gpu->find_urges({1, 0.5F, true}, b);
  EXPECT_LT(mismatch(a, b, [](float urge) { return Vec3{urge}; }), 0.03);
  ASSERT_LT(std::ranges::min(a), 0);
  const std::vector<Origin> plan = plan_regrowth(a, 3100);
  ASSERT_TRUE(std::ranges::any_of(plan, &Origin::side));
  on_both([&](SplatBackend& backend) { backend.regrow(plan); });
  step();
  EXPECT_EQ(gpu->count(), plan.size());
  EXPECT_LT(mismatch(cpu->splats(), gpu->splats(), [](const Splat& s) { return s.shape.position; }),
            0.01);
}

TEST_P(SplatsOnCuda, LearnFromMorePhotosThanTheCardHolds) {
  constexpr std::size_t kPlenty = std::size_t{1} << 50, kRoom = 8 << 20;
  MemoryBudget& budget = MemoryBudget::of_gpu();
  const MemoryBudget::Limit plenty(budget, kPlenty);
  const MemoryBudget::Limit limit(budget, kPlenty - budget.room() + kRoom);
  std::vector<Photo> photos(2 * kRoom / photo.bytes.size(), photo);
  for (std::size_t step = 0; step < 2 * photos.size(); ++step) {
    const std::size_t number = step % photos.size();
    std::ranges::fill(photos[number].bytes, number + 100);
    gpu->backward({photos[number].bytes.data(), photo.format});
    ASSERT_NEAR(gpu->tally().wanted[0] / view.pixels(), square((number + 100) / 255.0), 1e-4);
  }
}

INSTANTIATE_TEST_SUITE_P(Lenses, SplatsOnCuda,
                         ::testing::Values(LensModel::kPinhole, LensModel::kFisheye));

}  // namespace
}  // namespace hashlight::testing
