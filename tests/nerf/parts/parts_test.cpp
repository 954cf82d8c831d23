// `HashGrid` and `NerfNetwork`: the CPU against finite differences, and CUDA against the CPU.
#include <gtest/gtest.h>

#include <string>

#include "hashlight/nerf_network.h"
#include "hashlight/testbed.h"
#include "nerf/backends/cpu_reference.h"
#include "nerf/parts/options.h"
#include "support/cuda.h"
#include "support/device_array.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight::testing {
namespace {

using Floats = std::vector<float>;

Floats noise(std::size_t count, std::uint32_t seed, float size = 1) {
  Floats values(count);
  Random random(seed, 0);
  for (float& value : values) value = size * (2 * random.uniform() - 1);
  return values;
}

std::vector<Vec3> random_points(int count) {
  std::vector<Vec3> points(count);
  Random random(1, 0);
  for (Vec3& point : points) point = random.uniform3();
  return points;
}

Floats flat(const std::vector<Vec3>& vectors) {
  Floats values;
  for (const Vec3 v : vectors) values.insert(values.end(), {v.x, v.y, v.z});
  return values;
}

double inner(const Floats& a, const Floats& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += double{a[i]} * b.at(i);
  return sum;
}

/// ‖actual − expected‖ / ‖expected‖
double error_of(Floats actual, const Floats& expected) {
  for (std::size_t i = 0; i < actual.size(); ++i) actual[i] -= expected.at(i);
  const double squares = inner(actual, actual);
  return squares == 0 ? 0 : std::sqrt(squares / inner(expected, expected));
}

/// What a forward and a backward pass give. The arrays start as rubbish, which must not matter.
struct Results {
  Floats outputs, d_params, d_points, d_directions, d_extra;
};
constexpr float kRubbish = 7;

HashGridOptions small_grid(int levels, int features) {
  return {levels, features, /*log2_hashmap_size=*/10, /*base_resolution=*/4, 1.3F};
}

TEST(HashGrid, HasTheSizeOfItsLevels) {
  const HashGrid grid({16, 2, 19, 16, 1.5F});
  // 16³, 24³, 36³ and 54³ vertices have their own entries. The other twelve levels are hashed.
  EXPECT_EQ(grid.n_params(), 2 * (4096 + 13824 + 46656 + 157464 + 12 * (1 << 19)));
  EXPECT_EQ(grid.n_outputs(), 32);
  const std::vector<HashGridLevel> levels = grid.levels();
  EXPECT_EQ(levels[2].offset, 4096 + 13824);
  EXPECT_EQ(levels[2].resolution, 36);
  EXPECT_FALSE(levels[3].hashed);
  EXPECT_TRUE(levels[4].hashed);
}

TEST(HashGrid, ALevelsTableMakesThatLevelsFeatures) {
  const HashGrid grid(small_grid(3, 2));
  Floats params(grid.n_params()), features(6);
  std::ranges::fill(grid.table(params, 1), 3.0F);
  grid.forward(params, random_points(1), features);
  EXPECT_LT(error_of(features, {0, 0, 3, 3, 0, 0}), 1e-6);
}

TEST(HashGrid, RefusesWhatItCannotDo) {
  EXPECT_TRUE(fails_with("n_levels is 0", [] { HashGrid({.n_levels = 0}); }));
  EXPECT_TRUE(fails_with("a power of two", [] { HashGrid({.n_features_per_level = 3}); }));
  EXPECT_TRUE(fails_with("per_level_scale is nan", [] { HashGrid({.per_level_scale = NAN}); }));
  EXPECT_TRUE(fails_with("over 2^30 values", [] { HashGrid({.dense = true}); }));
  const HashGrid grid(small_grid(2, 2));
  Floats params(grid.n_params()), features(4), few(3);
  std::vector<Vec3> point{{0.5F, 1, 0}};
  EXPECT_TRUE(fails_with("no level 2", [&] { grid.table(params, 2); }));
  EXPECT_TRUE(fails_with("params has 3", [&] { grid.forward(few, point, features); }));
  EXPECT_TRUE(fails_with("features has 3", [&] { grid.forward(params, point, few); }));
  EXPECT_TRUE(
      fails_with("gradient of params", [&] { grid.backward(params, point, features, {few}); }));
  point[0].x = NAN;
  EXPECT_TRUE(fails_with("point 0 is outside", [&] { grid.forward(params, point, features); }));
}

class GridOfFeatures : public ::testing::TestWithParam<int> {
 protected:
  Results run(bool cuda) const {
    DeviceArray table(cuda, params), taught(cuda, d_features);
    DeviceArray at(cuda, points), d_points(cuda, points);
    DeviceArray features(cuda, d_features), d_params(cuda, Floats(params.size(), kRubbish));
    grid.forward(table.span(), at.span(), features.span(), {cuda});
    grid.backward(table.span(), at.span(), taught.span(), {d_params.span(), d_points.span()},
                  {cuda});
    return {features.read(), d_params.read(), flat(d_points.read())};
  }

  HashGrid grid{small_grid(7, GetParam())};
  Floats params = noise(grid.n_params(), 2);
  std::vector<Vec3> points = random_points(150);
  Floats d_features = noise(points.size() * grid.n_outputs(), 3);
};
INSTANTIATE_TEST_SUITE_P(Parts, GridOfFeatures, ::testing::Values(1, 2, 4, 8));

TEST_P(GridOfFeatures, HasTheTableGradientOfFiniteDifferences) {
  const Results before = run(false);
  const Floats step = noise(params.size(), 4);  // The features are linear in the table.
  for (std::size_t i = 0; i < params.size(); ++i) params[i] += step[i];
  EXPECT_NEAR(inner(before.d_params, step),
              inner(run(false).outputs, d_features) - inner(before.outputs, d_features), 1e-3);
}

TEST_P(GridOfFeatures, HasThePointGradientsOfFiniteDifferences) {
  const Floats gradients = run(false).d_points;
  const std::vector<Vec3> start = points;
  const std::size_t width = grid.n_outputs();
  constexpr float kNudge = 1e-4F;
  int right = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto features_at = [&](float nudge) {
      const Vec3 step{axis == 0 ? nudge : 0, axis == 1 ? nudge : 0, axis == 2 ? nudge : 0};
      std::ranges::transform(start, points.begin(), [&](Vec3 point) {
        return each(point + step, [](float v) { return clamp(v, 0.0F, 1.0F); });
      });
      return run(false).outputs;
    };
    const Floats above = features_at(kNudge), below = features_at(-kNudge);
    for (std::size_t i = 0; i < start.size(); ++i) {
      double slope = 0;
      for (std::size_t k = i * width; k < (i + 1) * width; ++k) {
        slope += (above[k] - below[k]) * d_features[k] / (2 * kNudge);
      }
      right += std::abs(slope - gradients[3 * i + axis]) < 0.1 ? 1 : 0;
    }
  }
  EXPECT_GT(std::sqrt(inner(gradients, gradients) / gradients.size()), 5);
  EXPECT_GT(right, 0.96 * gradients.size());  // A few nudges cross a cell's wall.
}

TEST_P(GridOfFeatures, AgreesOnCuda) {
  SKIP_WITHOUT_GPU();
  points[0] = {1, 1, 1};
  const Results cpu = run(false), gpu = run(true);
  EXPECT_LT(error_of(gpu.outputs, cpu.outputs), 1e-5);
  EXPECT_LT(error_of(gpu.d_params, cpu.d_params), 1e-5);
  EXPECT_LT(error_of(gpu.d_points, cpu.d_points), 1e-5);

  points[0].x = -1e9F;
  const Results outside = run(true);
  EXPECT_TRUE(std::isnan(outside.outputs[0]) && std::isnan(outside.d_points[0]));
  EXPECT_EQ(outside.outputs.back(), gpu.outputs.back());
  EXPECT_LT(error_of(outside.d_params, cpu.d_params), 0.5);
}

struct NetworkCase {
  NerfNetworkOptions options;
  bool with_color = true;

  friend void PrintTo(const NetworkCase& shape, std::ostream* out) {
    *out << shape.options.color_neurons << (shape.with_color ? " wide" : " wide, density alone");
  }
};

class NetworkOfShape : public ::testing::TestWithParam<NetworkCase> {
 protected:
  static constexpr int kSamples = 301;

  NetworkOfShape() {
    for (Vec3& direction : directions) direction = normalize(direction - 0.5F);
    std::ranges::reverse(directions);
  }

  Results run(bool cuda) const {
    const auto rubbish = [](std::size_t count) { return Floats(count, kRubbish); };
    DeviceArray params(cuda, model.weights), more(cuda, extra), taught(cuda, d_outputs);
    DeviceArray at(cuda, points), d_points(cuda, points);
    DeviceArray along(cuda, directions), d_directions(cuda, directions);
    DeviceArray outputs(cuda, rubbish(d_outputs.size())), d_extra(cuda, rubbish(extra.size()));
    DeviceArray d_params(cuda, rubbish(network.n_params()));
    if (!with_color) {
      network.density(params.span(), at.span(), outputs.span(), {cuda});
      network.density_backward(params.span(), at.span(), taught.span(),
                               {d_params.span(), d_points.span()}, {cuda});
      return {outputs.read(), d_params.read(), flat(d_points.read())};
    }
    const NetworkSamples samples{at.span(), along.span(), more.span()};
    network.forward(params.span(), samples, outputs.span(), {cuda});
    network.backward(params.span(), samples, taught.span(),
                     {d_params.span(), d_points.span(), d_directions.span(), d_extra.span()},
                     {cuda});
    return {outputs.read(), d_params.read(), flat(d_points.read()), flat(d_directions.read()),
            d_extra.read()};
  }

  /// A sample's share of the loss, after a nudge to its point, its direction and its extra inputs.
  double loss_of(const ReferenceNetwork& reference, int i, Vec3d nudge = {}) const {
    Doubles more;
    for (int k = 0; k < n_extra; ++k) more.push_back(extra[i * n_extra + k] + nudge.z * (k + 1));
    const auto [color, log_density] =
        reference.output(points[i].as<double>() + kAlong * nudge.x,
                         directions[i].as<double>() + kAlong * nudge.y, more);
    if (!with_color) return log_density * d_outputs[i];
    const float* const d = &d_outputs[std::size_t{4} * i];
    return dot(color, Vec3d{d[0], d[1], d[2]}) + log_density * d[3];
  }
  static constexpr Vec3d kAlong{0.3, -0.5, 0.8};

  bool with_color = GetParam().with_color;
  int n_extra = GetParam().options.n_extra_inputs;
  NerfNetwork network{GetParam().options};
  Model model = lively_model(config_of(GetParam().options));
  std::vector<Vec3> points = random_points(kSamples), directions = points;
  Floats extra = noise(std::size_t{kSamples} * n_extra, 5);
  Floats d_outputs = noise(with_color ? 4 * kSamples : kSamples, 6);
};
// One for each set of CUDA kernels.
INSTANTIATE_TEST_SUITE_P(Parts, NetworkOfShape,
                         ::testing::Values(NetworkCase{{small_grid(8, 4)}},
                                           NetworkCase{{small_grid(3, 2), 32, 2, 32, 1, 3}},
                                           NetworkCase{{small_grid(9, 4), 32, 1, 128, 1, 16}},
                                           NetworkCase{{small_grid(5, 2), 64, 1, 64, 2, 2},
                                                       false}));

TEST_P(NetworkOfShape, HasTheValuesAndGradientsOfThePlainNetwork) {
  constexpr int kChecked = 70;  // Over a block.
  std::fill(d_outputs.begin() + kChecked * (with_color ? 4 : 1), d_outputs.end(), 0.0F);
  const Results results = run(false);
  const ReferenceNetwork reference(model);
  const auto loss = [&](const ReferenceNetwork& nudged) {
    double sum = 0;
    for (int i = 0; i < kChecked; ++i) sum += loss_of(nudged, i);
    return sum;
  };
  EXPECT_NEAR(inner(results.outputs, d_outputs), loss(reference), 1e-3);
  expect_gradient_of(loss, reference, results.d_params);

  for (int i = 0; i < kChecked; ++i) {
    const auto slope = [&](Vec3d which) {
      return slope_of([&](double nudge) { return loss_of(reference, i, which * nudge); });
    };
    const auto along = [&](const Floats& all) {
      const float* const d = &all[std::size_t{3} * i];
      return dot(kAlong, Vec3d{d[0], d[1], d[2]});
    };
    EXPECT_NEAR(along(results.d_points), slope({1, 0, 0}), 2e-3);
    if (!with_color) continue;
    EXPECT_NEAR(along(results.d_directions), slope({0, 1, 0}), 1e-4);
    double d_extra = 0;
    for (int k = 0; k < n_extra; ++k) d_extra += results.d_extra[i * n_extra + k] * (k + 1.0);
    EXPECT_NEAR(d_extra, slope({0, 0, 1}), 1e-4);
  }
}

TEST_P(NetworkOfShape, AgreesOnCudaAtAnyScaleOfTheLoss) {
  SKIP_WITHOUT_GPU();
  // Rounding opens or closes a few ReLUs, each of which changes its sample's gradient.
  constexpr double kTolerance = 0.05;
  for (const float scale : {1e-9F, 1e15F}) {
    for (float& gradient : d_outputs) gradient *= scale;
    const Results cpu = run(false), gpu = run(true);
    EXPECT_LT(error_of(gpu.outputs, cpu.outputs), 0.003);
    const auto grid_offset = static_cast<std::ptrdiff_t>(network.grid_offset());
    const auto table = [&](const Floats& all) {
      return Floats(all.begin() + grid_offset, all.end());
    };
    EXPECT_LT(error_of(gpu.d_params, cpu.d_params), kTolerance);
    EXPECT_LT(error_of(table(gpu.d_params), table(cpu.d_params)), kTolerance);
    EXPECT_LT(error_of(gpu.d_points, cpu.d_points), kTolerance);
    EXPECT_LT(error_of(gpu.d_directions, cpu.d_directions), kTolerance);
    EXPECT_LT(error_of(gpu.d_extra, cpu.d_extra), kTolerance);
  }
  points[0].y = 2;
  EXPECT_TRUE(std::isnan(run(true).outputs[0]));
}

TEST(NerfNetwork, RefusesWhatItCannotDo) {
  EXPECT_TRUE(fails_with("color_neurons is 48", [] { NerfNetwork({.color_neurons = 48}); }));
  EXPECT_TRUE(fails_with("from 2 to 4", [] { NerfNetwork({small_grid(2, 8)}); }));
  EXPECT_TRUE(fails_with("from 1 to 64", [] { NerfNetwork({small_grid(17, 4)}); }));
  const NerfNetwork network({.grid = small_grid(2, 2), .n_extra_inputs = 1});
  const Floats params = network.initial_params(1);
  const std::vector<Vec3> point(1);
  Floats outputs(4);
  EXPECT_TRUE(fails_with("directions has 0", [&] { network.forward(params, {point}, outputs); }));
  EXPECT_TRUE(fails_with("extra has 0", [&] { network.forward(params, {point, point}, outputs); }));
  EXPECT_TRUE(fails_with("outputs has 4", [&] { network.density(params, point, outputs); }));
}

/// On the GPU if there is one.
TEST(NerfNetwork, ComesOutOfATestbedAndGoesIntoOne) {
  const auto scene = std::make_shared<const Scene>(load_scene(demo_dir(), {.downscale = 8}));
  Testbed testbed({.scene = scene,
                   .network = "cpu",
                   .overrides = {"training.batch_size=1024", "marching.occupancy_resolution=32"}});
  const NerfNetwork network = testbed.network();
  Floats params = testbed.params();
  ASSERT_EQ(params.size(), network.n_params());
  const Floats table = noise(network.grid().n_params(), 7, 0.5F);
  std::ranges::copy(table, &params[network.grid_offset()]);
  testbed.set_params(params);
  EXPECT_LT(error_of(testbed.params(), params), 1e-3);

  const std::vector<Vec3d> point{testbed.bounds().center + 0.1};
  const std::vector<Vec3> direction{{0.6F, 0, 0.8F}};
  const NetworkSampleArrays samples = testbed.network_samples(point, direction);
  Floats raw(4);
  network.forward(params, {samples.points, samples.directions, samples.extra}, raw);
  const Vec3 color = activate_color({raw[0], raw[1], raw[2]}, false);
  EXPECT_LT(length(testbed.colors(point, direction)[0] - color), 5e-3);

  testbed.set_budget({2, std::nullopt});
  while (testbed.train(1)) {
  }
  EXPECT_LT(error_of(testbed.params(), params), 0.05) << "training goes on from them";

  params[0] = 1e6F;
  EXPECT_TRUE(fails_with("beyond 65504", [&] { testbed.set_params(params); }));
  EXPECT_TRUE(fails_with("got 4 parameters", [&] { testbed.set_params(raw); }));
}

}  // namespace
}  // namespace hashlight::testing
