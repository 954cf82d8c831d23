#include <gtest/gtest.h>

#include <ostream>

#include "cpu_reference.h"

namespace hashlight::testing {
namespace {

struct Shape {
  const char* name;
  bool dense;
  int levels, features;
  MlpConfig density, color;
  int extra_inputs;

  Config config() const {
    Config config;
    config.grid = {dense, levels, features, 10, 4, dense ? 20 : 64, 0, std::nullopt};
    config.density = density;
    config.color = color;
    config.extra_inputs = extra_inputs;
    return config;
  }

  friend void PrintTo(const Shape& shape, std::ostream* out) { *out << shape.name; }
};

constexpr int kSamples = 70;  // More than a block, and not a whole number of them.

class CpuNetwork : public ::testing::TestWithParam<Shape> {
 protected:
  CpuNetwork() {
    Random random(3, 0);
    for (int i = 0; i < kSamples; ++i) {
      points.push_back(random.uniform3());
      directions.push_back(normalize(random.uniform3() - 0.5F));
      for (int k = 0; k < extra_inputs; ++k) extra.push_back(random.uniform() - 0.5F);
      d_outputs.push_back({random.uniform3() - 0.5F, random.uniform() - 0.5F});
    }
  }

  NetworkInputs inputs() const { return {points, directions, extra}; }

  /// A sample's inputs, to be nudged.
  struct Sample {
    Vec3d point, direction;
    Doubles extra;
  };
  Sample sample(int i) const {
    const auto own = std::span(extra).subspan(std::size_t{1} * i * extra_inputs, extra_inputs);
    return {points[i].as<double>(), directions[i].as<double>(), {own.begin(), own.end()}};
  }

  /// The loss whose gradient with respect to sample `i`'s outputs is `d_outputs[i]`.
  double sample_loss(const ReferenceNetwork& of, int i, const Sample& at) const {
    const auto [color, log_density] = of.output(at.point, at.direction, at.extra);
    return dot(color, d_outputs[i].color.as<double>()) + log_density * d_outputs[i].log_density;
  }

  void expect_weight_gradients(double passes) {
    const auto loss = [&](const ReferenceNetwork& of) {
      double sum = 0;
      for (int i = 0; i < kSamples; ++i) sum += sample_loss(of, i, sample(i));
      return passes * sum;
    };
    expect_gradient_of(loss, reference, network.weight_gradients());
  }

  void expect_input_gradients(Vec3d Sample::*input, const std::vector<Vec3>& gradients) const {
    ASSERT_EQ(gradients.size(), kSamples);
    for (int i = 0; i < kSamples; ++i) {
      for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
        const double expected = slope_of([&](double nudge) {
          Sample nudged = sample(i);
          nudged.*input += axis * nudge;
          return sample_loss(reference, i, nudged);
        });
        EXPECT_NEAR(dot(gradients[i].as<double>(), axis), expected,
                    1e-3 * length(gradients[i]) + 1e-5);
      }
    }
  }

  const int extra_inputs = GetParam().extra_inputs;
  const Model model = lively_model(GetParam().config());
  const ReferenceNetwork reference{model};
  const std::unique_ptr<Backend> backend = make_cpu_backend(model);
  BackendNetwork& network = backend->network();
  std::vector<Vec3> points, directions;
  std::vector<float> extra;
  std::vector<RawSample> d_outputs;
};

TEST_P(CpuNetwork, EveryLayerMatchesTheReference) {
  points[0] = {0, 0, 0};
  points[1] = {1, 1, 1};
  const std::size_t layers = network.layer_sizes().size();
  std::vector<Doubles> expected(layers);
  for (int i = 0; i < kSamples; ++i) {
    const Sample at = sample(i);
    const std::vector<Doubles> own = reference.layers(at.point, at.direction, at.extra);
    for (std::size_t layer = 0; layer < layers; ++layer) {
      expected[layer].insert(expected[layer].end(), own[layer].begin(), own[layer].end());
    }
  }
  for (std::size_t layer = 0; layer < layers; ++layer) {
    const std::vector<float> values = network.activations(inputs(), static_cast<int>(layer));
    ASSERT_EQ(values.size(), expected[layer].size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      ASSERT_NEAR(values[i], expected[layer][i], 1e-4) << "layer " << layer;
    }
  }
}

TEST_P(CpuNetwork, GradientsMatchFiniteDifferences) {
  const InputGradients gradients = network.backward(inputs(), d_outputs);
  expect_weight_gradients(1);
  expect_input_gradients(&Sample::point, gradients.points);
  expect_input_gradients(&Sample::direction, gradients.directions);

  ASSERT_EQ(gradients.extra.size(), extra.size());
  for (int k = 0; k < kSamples * extra_inputs; ++k) {
    const int i = k / extra_inputs;
    const double expected = slope_of([&](double nudge) {
      Sample nudged = sample(i);
      nudged.extra[k % extra_inputs] += nudge;
      return sample_loss(reference, i, nudged);
    });
    EXPECT_NEAR(gradients.extra[k], expected, 1e-5);
  }
}

TEST_P(CpuNetwork, DensityGradientsMatchFiniteDifferencesAndAccumulate) {
  std::vector<float> d_log_densities;
  for (RawSample& gradient : d_outputs) {
    gradient.color = {};
    d_log_densities.push_back(gradient.log_density);
  }
  network.density_backward(points, d_log_densities);
  expect_input_gradients(&Sample::point, network.density_backward(points, d_log_densities));
  expect_weight_gradients(2);
}

INSTANTIATE_TEST_SUITE_P(Shapes, CpuNetwork,
                         ::testing::Values(Shape{"Hash16x2", false, 16, 2, {64, 1}, {64, 2}, 0},
                                           Shape{"Hash6x4", false, 6, 4, {32, 1}, {32, 1}, 3},
                                           Shape{"Dense3x2", true, 3, 2, {32, 3}, {128, 1}, 16},
                                           Shape{"Dense2x4", true, 2, 4, {128, 1}, {32, 3}, 1},
                                           Shape{"Hash1x2", false, 1, 2, {32, 2}, {32, 2}, 0},
                                           Shape{"Hash16x4", false, 16, 4, {32, 1}, {32, 2}, 0}),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace hashlight::testing
