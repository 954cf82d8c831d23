// The network written plainly in double precision, which is exact enough for finite differences.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "nerf/backend.h"

namespace hashlight::testing {

using Doubles = std::vector<double>;

/// A model whose grid matters as much as its matrices, as after training.
inline Model lively_model(const Config& config, int extent = 1) {
  Model model;
  model.info.config = config;
  model.info.framing.extent = extent;
  for (int i = 0; i < config.extra_inputs; ++i) model.info.extra.push_back(0.5F - 0.3F * i);
  const NetworkLayout layout(config, extent);
  model.weights = initial_weights(layout, 7);
  for (std::size_t i = 0; i < layout.size; ++i)
    model.weights[i] *= i < layout.grid_offset ? 0.5F : 2e4F;
  return model;
}

struct ReferenceNetwork {
  explicit ReferenceNetwork(const Model& model)
      : layout(model.info.config, model.info.framing.extent),
        weights(model.weights.begin(), model.weights.end()) {}

  NetworkLayout layout;
  Doubles weights;

  /// All layers, as `BackendNetwork` numbers them.
  std::vector<Doubles> layers(Vec3d point, Vec3d direction, const Doubles& extra) const {
    std::vector<Doubles> all{encode(point)};
    Doubles input = all.back();
    input.resize(layout.density.front().inputs, 0);
    run_mlp(layout.density, input, all);

    input = all.back();
    input.resize(kDensityOutputs + kHarmonics);
    harmonics(direction.x, direction.y, direction.z, &input[kDensityOutputs]);
    input.insert(input.end(), extra.begin(), extra.end());
    input.resize(layout.color.front().inputs, 1);
    run_mlp(layout.color, input, all);
    all.back().resize(3);
    return all;
  }

  struct Output {
    Vec3d color;
    double log_density;
  };
  Output output(Vec3d point, Vec3d direction, const Doubles& extra) const {
    const std::vector<Doubles> all = layers(point, direction, extra);
    return {{all.back()[0], all.back()[1], all.back()[2]}, all[layout.density.size()][0]};
  }

  /// Where each matrix and each level starts among the weights, and then their end.
  std::vector<std::size_t> part_bounds() const {
    std::vector<std::size_t> bounds;
    for (const MatrixLayout& matrix : layout.density) bounds.push_back(matrix.offset);
    for (const MatrixLayout& matrix : layout.color) bounds.push_back(matrix.offset);
    for (const GridLevel& level : layout.levels) {
      bounds.push_back(layout.grid_offset + std::size_t{level.offset} * layout.features);
    }
    bounds.push_back(layout.size);
    return bounds;
  }

 private:
  Doubles encode(Vec3d point) const {
    Doubles features;
    for (const GridLevel& level : layout.levels) {
      const Vec3d at = point * double{level.scale} + 0.5;
      Doubles sum(layout.features);
      for (int corner = 0; corner < 8; ++corner) {
        const auto vertex = at.as<int>() + Vector3<int>{corner % 2, corner / 2 % 2, corner / 4};
        const Vec3d gap = at - vertex.as<double>();
        const double share = (1 - std::abs(gap.x)) * (1 - std::abs(gap.y)) * (1 - std::abs(gap.z));
        const std::size_t entry = level.entry(vertex.x, vertex.y, vertex.z);
        for (int i = 0; i < layout.features; ++i) {
          sum[i] += share * weights[layout.grid_offset + entry * layout.features + i];
        }
      }
      features.insert(features.end(), sum.begin(), sum.end());
    }
    return features;
  }

  void run_mlp(const std::vector<MatrixLayout>& mlp, Doubles x, std::vector<Doubles>& all) const {
    for (const MatrixLayout& matrix : mlp) {
      Doubles y(matrix.outputs);
      const double* weight = &weights[matrix.offset];
      for (double& sum : y) {
        for (const double value : x) sum += *weight++ * value;
        if (&matrix != &mlp.back()) sum = std::max(sum, 0.0);
      }
      all.push_back(x = y);
    }
  }
};

/// The derivative of `function` at 0, by central differences.
template <typename Function>
double slope_of(const Function& function) {
  constexpr double kNudge = 1e-9;  // Too small to cross a ReLU's kink or a cell's wall.
  return (function(kNudge) - function(-kNudge)) / (2 * kNudge);
}

/// Compares `gradient` with the slope of `loss(network)` along a random direction in each matrix
/// and each level. Any wrong element would shift that slope.
template <typename Loss>
void expect_gradient_of(const Loss& loss, const ReferenceNetwork& network,
                        std::span<const float> gradient) {
  ASSERT_EQ(gradient.size(), network.weights.size());
  const auto direction = [](std::size_t i) { return 2.0 * Random(11, i).uniform() - 1; };
  const std::vector<std::size_t> bounds = network.part_bounds();
  for (std::size_t part = 0; part + 1 < bounds.size(); ++part) {
    const double expected = slope_of([&](double nudge) {
      ReferenceNetwork nudged = network;
      for (auto i = bounds[part]; i < bounds[part + 1]; ++i) {
        nudged.weights[i] += nudge * direction(i);
      }
      return loss(nudged);
    });
    double slope = 0;
    double squares = 0;
    for (auto i = bounds[part]; i < bounds[part + 1]; ++i) {
      slope += gradient[i] * direction(i);
      squares += square(gradient[i]);
    }
    EXPECT_NEAR(slope, expected, 1e-3 * std::sqrt(squares) + 1e-5) << "part " << part;
  }
}

}  // namespace hashlight::testing
