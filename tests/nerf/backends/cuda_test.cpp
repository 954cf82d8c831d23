// Each CUDA stage against the CPU backend, on random models and photos.
#include "support/cuda.h"

#include <cstring>
#include <numeric>

#include "cpu_reference.h"
#include "device/choose.h"

namespace hashlight {
namespace {

using Floats = std::vector<float>;

/// The floats that an array of plain structs consists of.
template <typename T>
Floats flat(const std::vector<T>& values) {
  Floats floats(values.size() * sizeof(T) / sizeof(float));  // NOLINT(bugprone-sizeof-expression)
  if (!values.empty()) std::memcpy(floats.data(), values.data(), floats.size() * sizeof(float));
  return floats;
}

/// ‖actual − expected‖ / ‖expected‖
double relative_error(std::span<const float> actual, std::span<const float> expected) {
  EXPECT_EQ(actual.size(), expected.size());
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < std::min(actual.size(), expected.size()); ++i) {
    error += std::pow(actual[i] - expected[i], 2);
    size += std::pow(expected[i], 2);
  }
  return error == 0 ? 0 : std::sqrt(error / size);
}

// Half precision has three digits. A gradient is further off, because a rounded sum near zero
// may open a ReLU that is closed on the CPU.
constexpr double kValueTolerance = 0.005;
constexpr double kGradientTolerance = 0.08;

struct Case {
  const char* name;
  GridConfig grid;
  MlpConfig density, color;
  int extra_inputs = 0;
  int extent = 1;
  bool hdr = false;
};

GridConfig grid_of(int levels, int features, bool dense = false) {
  GridConfig grid;
  grid.dense = dense;
  grid.levels = levels;
  grid.features = features;
  grid.log2_table_size = 13;
  grid.base_resolution = 4;
  grid.finest_resolution = dense ? 24 : 128;
  return grid;
}

/// The same model on both backends.
class CudaStage : public ::testing::TestWithParam<Case> {
 protected:
  static constexpr int kSamples = 1003;
  static constexpr int kPhotoSide = 40;

  void SetUp() override {
    SKIP_WITHOUT_GPU();
    const Case& shape = GetParam();
    Config config;
    config.grid = shape.grid;
    config.grid.contraction = shape.extent > 2 ? 1.5F : 0;
    config.density = shape.density;
    config.color = shape.color;
    config.extra_inputs = shape.extra_inputs;
    config.marching.occupancy_resolution = 32;
    model_ = testing::lively_model(config, shape.extent);
    model_.info.hdr = shape.hdr;
    model_.occupancy.resize(OccupancyShape::of(32, shape.extent).cells());
    Random random(1, 0);
    for (float& thickness : model_.occupancy) thickness = random.uniform() < 0.03F ? 1 : 0;

    for (int i = 0; i < kSamples; ++i) {
      // Runs of near points, as along a ray.
      points_.push_back(i % 7 == 0 ? random.uniform3() : points_.back() * 0.99F);
      directions_.push_back(normalize(random.uniform3() - 0.5F));
      d_outputs_.push_back({(random.uniform3() - 0.5F) * 0.1F, (random.uniform() - 0.5F) * 0.1F});
      for (int j = 0; j < shape.extra_inputs; ++j) extra_.push_back(random.uniform());
    }
    for (int i = 0; i < 4 * kPhotoSide * kPhotoSide; ++i) pixels_.push_back(random.bits());
    start();
  }

  void start() {
    cpu_ = make_cpu_backend(model_);
    gpu_ = make_backend({.cuda = true}, model_);
  }

  /// Makes some of the field opaque, so that rays end early.
  void thicken() {
    const MatrixLayout last = cpu_->network().layout().density.back();
    for (int i = 0; i < last.inputs; ++i) {
      float& weight = model_.weights[last.offset + i];
      weight = std::abs(weight);
    }
    start();
    const Floats densities = cpu_->network().density_forward(points_);
    const float gain = 4 * kSamples / std::accumulate(densities.begin(), densities.end(), 0.0F);
    for (int i = 0; i < last.inputs; ++i) model_.weights[last.offset + i] *= gain;
    start();
  }

  static RayCamera camera(int width, int height, float x) {
    const Lens lens{.model = LensModel::kOpenCv, .k1 = 0.05F};
    return {{width, height, 1.0F * width, 1.0F * width, width / 2.0F, height / 2.0F, lens},
            {},
            {x, 0.5F, 1.6F}};
  }

  void give_photos() {
    std::vector<TrainingPhoto> photos(2);
    for (int i = 0; i < 2; ++i) {
      photos[i].camera = camera(kPhotoSide, kPhotoSide, 0.3F + 0.4F * i);
      photos[i].bytes = pixels_.data();
      photos[i].gain = {0.8F, 1 + 0.1F * i, 0.9F};
      std::fill_n(photos[i].extra, GetParam().extra_inputs, 0.5F - i);
      photos[i].clear_radius = 0.8F * i;
      if (i == 1) photos[i].depth = {depths_.data(), 2, 2};
    }
    both([&](Backend& backend) { backend.set_photos(photos); });
  }

  template <typename Action>
  void both(Action action) {
    action(*cpu_);
    action(*gpu_);
  }

  template <typename Measure>
  double difference(Measure measure) {
    return relative_error(flat(measure(*gpu_)), flat(measure(*cpu_)));
  }

  void expect_same_weight_gradients() {
    const Floats expected = cpu_->network().weight_gradients();
    const Floats actual = gpu_->network().weight_gradients();
    const auto bounds = testing::ReferenceNetwork(model_).part_bounds();
    for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
      const auto part = [&](const Floats& all) {
        return std::span(all).subspan(bounds[i], bounds[i + 1] - bounds[i]);
      };
      EXPECT_LT(relative_error(part(actual), part(expected)), kGradientTolerance) << "part " << i;
    }
  }

  Model read(Backend& backend) const {
    Model model{model_.info, {}, {}, OptimizerState{}};
    backend.read_model(model);
    return model;
  }

  NetworkInputs inputs() const { return {points_, directions_, extra_}; }

  Model model_;
  std::unique_ptr<Backend> cpu_, gpu_;
  std::vector<Vec3> points_, directions_;
  Floats extra_;
  std::vector<RawSample> d_outputs_;
  std::vector<std::uint8_t> pixels_;
  Floats depths_{0, 0.8F, 1.2F, 1};
};

TEST_P(CudaStage, EveryLayer) {
  const auto layers = static_cast<int>(cpu_->network().layer_sizes().size());
  for (int layer = 0; layer < layers; ++layer) {
    EXPECT_LT(difference([&](Backend& b) { return b.network().activations(inputs(), layer); }),
              kValueTolerance)
        << "layer " << layer;
  }
  EXPECT_LT(difference([&](Backend& b) { return b.network().forward(inputs()); }), kValueTolerance);
}

TEST_P(CudaStage, Backward) {
  const InputGradients expected = cpu_->network().backward(inputs(), d_outputs_);
  const InputGradients actual = gpu_->network().backward(inputs(), d_outputs_);
  EXPECT_LT(relative_error(flat(actual.points), flat(expected.points)), kGradientTolerance);
  EXPECT_LT(relative_error(flat(actual.directions), flat(expected.directions)), kGradientTolerance);
  EXPECT_LT(relative_error(actual.extra, expected.extra), kGradientTolerance);
  expect_same_weight_gradients();
}

TEST_P(CudaStage, DensityBackward) {
  const Floats all = flat(d_outputs_);
  const auto d_densities = std::span(all).first(kSamples);
  EXPECT_LT(
      difference([&](Backend& b) { return b.network().density_backward(points_, d_densities); }),
      kGradientTolerance);
  expect_same_weight_gradients();
}

TEST_P(CudaStage, Batch) {
  thicken();
  give_photos();
  BatchPlan plan{.seed = 5,
                 .training = {},
                 .loss = LossType::kHuber,
                 .stepper = Stepper::of(4, GetParam().extent)};
  plan.training.batch_size = 1 << 19;  // So that no single sample, or ReLU, dominates.
  plan.min_transmittance = 0.05F;
  plan.training.distortion = 0.5F;
  plan.near_distance = 1;
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  const BatchTotals expected = cpu_->finish();
  const BatchTotals actual = gpu_->finish();
  EXPECT_EQ(actual.rays, expected.rays);
  EXPECT_GT(expected.visible, expected.rays);
  EXPECT_NEAR(actual.visible, expected.visible, 0.01 * expected.visible);
  EXPECT_NEAR(actual.squared_error, expected.squared_error, 0.01 * expected.squared_error);
  EXPECT_NEAR(actual.gradient, expected.gradient, 0.01 * expected.gradient);
  expect_same_weight_gradients();

  // The second batch is sized by the first, and has a bar for selection.
  plan.seed = 6;
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  const BatchTotals second = cpu_->finish();
  EXPECT_NEAR(gpu_->finish().rays, second.rays, 0.01 * second.rays);
  EXPECT_LT(second.trained, second.visible);
  EXPECT_NEAR(gpu_->finish().trained, second.trained, 0.1 * second.trained);
}

TEST_P(CudaStage, SurfaceLoss) {
  thicken();
  give_photos();
  const BatchPlan plan{.seed = 5,
                       .training = {.batch_size = 1 << 19},
                       .stepper = Stepper::of(4, GetParam().extent),
                       .min_transmittance = 0.05F,
                       .surface_loss = true};
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  expect_same_weight_gradients();
}

TEST_P(CudaStage, PhotoGradients) {
  thicken();
  give_photos();
  BatchPlan plan{.seed = 5,
                 .training = {.batch_size = 1 << 19, .refine_lens = true},
                 .stepper = Stepper::of(4, GetParam().extent),
                 .min_transmittance = 0.05F,
                 .photo_gradients = true};
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  expect_same_weight_gradients();
  const std::vector<PhotoTerms> expected = cpu_->photo_gradients();
  const std::vector<PhotoTerms> actual = gpu_->photo_gradients();
  constexpr int kStarts[] = {PhotoTerms::kTurn, PhotoTerms::kGain, PhotoTerms::kFocal,
                             PhotoTerms::kExtra, PhotoTerms::kCount};
  for (int kind = 0; kind < 4; ++kind) {
    const auto of = [&](const std::vector<PhotoTerms>& photos) {
      Floats values;
      for (const auto& [value] : photos) {
        values.insert(values.end(), value + kStarts[kind], value + kStarts[kind + 1]);
      }
      return values;
    };
    // These are sums whose terms mostly cancel.
    EXPECT_LT(relative_error(of(actual), of(expected)), 3 * kGradientTolerance) << kind;
  }
}

TEST_P(CudaStage, Optimizer) {
  const AdamStep adam{.rate = 0.02F, .beta1 = 0.9F, .beta2 = 0.99F, .epsilon = 1e-3F, .l2 = 1e-3F};
  for (std::uint32_t step = 0; step < 3; ++step) {
    both([&](Backend& backend) {
      const std::size_t count = 100 + 50 * step;
      backend.network().backward(
          {std::span(points_).first(count), std::span(directions_).first(count),
           std::span(extra_).first(count * GetParam().extra_inputs)},
          std::span(d_outputs_).first(count));
      backend.apply_gradients({step, adam, adam, step == 1 ? 0 : 0.5F});
    });
  }
  const auto moved = [&](Floats weights) {
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] -= model_.weights[i];
    return weights;
  };
  constexpr double kTolerance = 2 * kGradientTolerance;
  EXPECT_LT(difference([&](Backend& b) { return moved(read(b).weights); }), kTolerance);
  EXPECT_LT(difference([&](Backend& b) { return moved(read(b).optimizer->weights); }), kTolerance);
  EXPECT_LT(difference([&](Backend& b) { return read(b).optimizer->first_moments; }), kTolerance);
  EXPECT_LT(difference([&](Backend& b) { return read(b).optimizer->second_moments; }), kTolerance);
  EXPECT_EQ(gpu_->network().weight_gradients(), Floats(model_.weights.size()));
}

TEST_P(CudaStage, Occupancy) {
  thicken();
  give_photos();
  const auto thickness = [&](Backend& backend) { return read(backend).occupancy; };
  both([](Backend& backend) { backend.refresh_occupancy({.round = 3, .decay = 0.5F}); });
  EXPECT_LT(difference(thickness), 0.02);
  both([](Backend& backend) { backend.reset_occupancy(); });
  EXPECT_LT(difference(thickness), 0.02);
}

TEST_P(CudaStage, Render) {
  thicken();
  FramePlan plan{
      camera(53, 37, 0.5F),
      {.samples_per_pixel = 2, .snap_to_pixel_centers = false, .min_transmittance = 0.01F},
      Stepper::of(2, GetParam().extent)};
  const auto samples = static_cast<double>(cpu_->render(plan));
  EXPECT_NEAR(gpu_->render(plan), samples, 0.5 * samples);
  EXPECT_LT(difference([](Backend& b) { return b.read_frame().pixels; }), 0.01);

  plan.options.aperture = 0.05F;
  plan.options.tone_curve = ToneCurve::kAces;
  plan.crop.half_size = {2, 0.6F, 0.8F};
  plan.camera.motion = {{0, 1, 0}, 0.1F, {0.1F, 0, 0}, {.down = 0.5F, .open = 0.5F}};
  for (const bool measures : {false, true}) {
    plan.measures = measures;
    both([&](Backend& backend) { backend.render(plan); });
    EXPECT_LT(difference([](Backend& b) { return b.read_frame().pixels; }), 0.03);
  }
}

TEST_P(CudaStage, BatchFromPartsOfPhotos) {
  thicken();
  TrainingPhoto part{camera(kPhotoSide, kPhotoSide, 0.5F), pixels_.data(), {}, 0, 3, 3};
  both([&](Backend& backend) { backend.set_photos({&part, 1}); });
  BatchPlan plan{.seed = 5, .stepper = Stepper::of(4, GetParam().extent)};
  plan.training.batch_size = 1 << 12;  // Few rays, so that each pixel counts.
  for (int turn = 0; turn < 3; ++turn) {
    both([&](Backend& backend) { backend.compute_gradients(plan); });
    const float expected = cpu_->finish().squared_error / cpu_->finish().rays;
    EXPECT_NEAR(gpu_->finish().squared_error / gpu_->finish().rays, expected, 0.02 * expected);
    part.first_row = 2 - turn;
    part.bytes = pixels_.data() + part.first_row * part.row_bytes();
    both([&](Backend& backend) { backend.replace_photo(0, part); });
  }
}

INSTANTIATE_TEST_SUITE_P(
    Shapes, CudaStage,
    ::testing::Values(Case{"Default", grid_of(8, 4), {64, 1}, {64, 2}},
                      Case{"TwoFeaturesThreeCascades", grid_of(16, 2), {64, 1}, {64, 2}, 0, 4},
                      Case{"NarrowDense", grid_of(5, 2, true), {32, 1}, {32, 2}},
                      Case{"DeepWithExtraInputs", grid_of(16, 4), {64, 3}, {32, 1}, 5},
                      Case{"WideHdr", grid_of(6, 4), {128, 2}, {128, 3}, 16, 2, true}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace hashlight
