// Each CUDA stage against the CPU backend, on random models and photos.
#include "support/cuda.h"

#include <cstring>
#include <numeric>
#include <set>
#include <string>

#include "cpu_reference.h"
#include "math/floats.h"
#include "nerf/cpu/optimizer.h"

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

// Half precision rounds by up to 0.05%, and each layer sums in it. A gradient passes through twice
// as many layers as a value, and is then summed over samples in half precision too. One ReLU that
// is open on one backend and closed on the other would cost far more, so the tests rule that out.
constexpr double kValueTolerance = 0.002;
constexpr double kGradientTolerance = 0.01;

/// Also records the error, for `--gtest_output`.
void expect_close(const std::string& what, std::span<const float> actual,
                  std::span<const float> expected, double tolerance) {
  const double error = relative_error(actual, expected);
  ::testing::Test::RecordProperty(what, std::to_string(error));
  EXPECT_LT(error, tolerance) << what;
}

struct Case {
  const char* name;
  GridConfig grid;
  MlpConfig density, color;
  int extra_inputs = 0;
  int extent = 1;
  bool hdr = false;
};

GridConfig small_grid(int levels, int features, bool dense = false) {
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
    const std::vector<std::uint8_t> halves = round_to_halves(model_.weights);
    model_.weights.clear();
    append_widened(halves, FloatType::kF16, model_.weights);
    cpu_ = make_cpu_backend(model_);
    gpu_ = make_backend({.cuda = true}, model_);
  }

  /// Gives no gradient to the samples at which the backends disagree about a ReLU.
  void skip_samples_with_loose_gates() {
    const std::vector<int> sizes = cpu_->network().layer_sizes();
    std::set<std::size_t> loose;
    for (int layer = 1; layer + 1 < std::ssize(sizes); ++layer) {
      if (layer == cpu_->network().density_layer()) continue;
      const Floats on_cpu = cpu_->network().activations(inputs(), layer);
      const Floats on_gpu = gpu_->network().activations(inputs(), layer);
      for (std::size_t i = 0; i < on_cpu.size(); ++i) {
        if ((on_cpu[i] > 0) != (on_gpu[i] > 0)) loose.insert(i / sizes[layer]);
      }
    }
    EXPECT_LT(loose.size(), kSamples / 3);
    for (const std::size_t sample : loose) d_outputs_[sample] = {};
  }

  /// For batches, whose samples cannot be chosen: makes every layer's inputs positive and a third
  /// of its neurons negative, so that no ReLU is in doubt. The density is about e^`log_density`.
  void firm_up(float log_density = 4) {
    const NetworkLayout layout = cpu_->network().layout();
    for (float& feature : std::span(model_.weights).subspan(layout.grid_offset)) {
      feature = 0.1F + square(feature) / 2;
    }
    for (const auto* mlp : {&layout.density, &layout.color}) {
      for (const MatrixLayout& matrix : *mlp) {
        if (&matrix == &layout.color.back()) continue;
        for (int i = 0; i < matrix.outputs * matrix.inputs; ++i) {
          const bool closed = &matrix != &mlp->back() && i / matrix.inputs % 3 == 2;
          const bool reads_view =
              &matrix == layout.color.data() && i % matrix.inputs >= kDensityOutputs;
          float& weight = model_.weights[matrix.offset + i];
          weight = std::abs(weight) * (closed ? -1.0F : 1.0F) * (reads_view ? 1.0F : 12.0F) /
                   matrix.inputs;
        }
      }
    }
    start();
    const Floats densities = cpu_->network().density_forward(points_);
    const float gain =
        log_density * kSamples / std::accumulate(densities.begin(), densities.end(), 0.0F);
    const MatrixLayout last = layout.density.back();
    for (int i = 0; i < last.inputs; ++i) model_.weights[last.offset + i] *= gain;
    start();
  }

  /// Its rays do not end early, and it has no loss but that of colour.
  static BatchPlan plain_batch() {
    return {.seed = 5,
            .training = {.batch_size = 1 << 16,
                         .random_background = false,
                         .distortion = 0,
                         .depth_weight = 0},
            .stepper = Stepper::of(4, GetParam().extent)};
  }

  /// Compares the gradients of `plan`. Photos that are dark teach next to nothing about colour.
  enum class Light : std::uint8_t { kNormal, kDark };
  void expect_same_batch(const BatchPlan& plan, Light light = Light::kNormal) {
    firm_up(2);
    give_photos(light == Light::kDark ? 1e-12F : 1);
    both([&](Backend& backend) { backend.compute_gradients(plan); });
    expect_same_weight_gradients(light == Light::kNormal);
  }

  static RayCamera camera(int width, int height, float x) {
    const Lens lens{.model = LensModel::kOpenCv, .k1 = 0.05F};
    return {{width, height, 1.0F * width, 1.0F * width, width / 2.0F, height / 2.0F, lens},
            {},
            {x, 0.5F, 1.6F}};
  }

  void give_photos(float gain = 1) {
    std::vector<TrainingPhoto> photos(2);
    for (int i = 0; i < 2; ++i) {
      photos[i].camera = camera(kPhotoSide, kPhotoSide, 0.3F + 0.4F * i);
      photos[i].bytes = pixels_.data();
      photos[i].gain = Vec3{0.8F, 1 + 0.1F * i, 0.9F} * gain;
      std::fill_n(photos[i].extra, GetParam().extra_inputs, 0.5F - i);
      photos[i].clear_radius = 0.8F * i;
      if (i == 1) photos[i].depth = {depths_.data(), 2, 2};
    }
    both([&](Backend& backend) {
      backend.set_photos(photos);
      backend.set_priors(priors_);
    });
  }

  template <typename Action>
  void both(Action action) {
    action(*cpu_);
    action(*gpu_);
  }

  template <typename Measure>
  void expect_same(const std::string& what, double tolerance, Measure measure) {
    expect_close(what, flat(measure(*gpu_)), flat(measure(*cpu_)), tolerance);
  }

  /// Matrix by matrix and level by level.
  void expect_same_weight_gradients(bool with_color = true) {
    const Floats expected = cpu_->network().weight_gradients();
    const Floats actual = gpu_->network().weight_gradients();
    const NetworkLayout& layout = cpu_->network().layout();
    const auto bounds = testing::ReferenceNetwork(model_).part_bounds();
    for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
      const bool of_color = bounds[i] >= layout.color[0].offset && bounds[i] < layout.grid_offset;
      if (of_color && !with_color) continue;
      const auto part = [&](const Floats& all) {
        return std::span(all).subspan(bounds[i], bounds[i + 1] - bounds[i]);
      };
      EXPECT_TRUE(std::ranges::any_of(part(expected), [](float value) { return value != 0; }));
      expect_close("part" + std::to_string(i), part(actual), part(expected), kGradientTolerance);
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
  DepthPriors priors_;
  Floats depths_{0, 0.8F, 1.2F, 1};
};

TEST_P(CudaStage, EveryLayer) {
  const auto layers = static_cast<int>(cpu_->network().layer_sizes().size());
  for (int layer = 0; layer < layers; ++layer) {
    expect_same("layer" + std::to_string(layer), kValueTolerance,
                [&](Backend& b) { return b.network().activations(inputs(), layer); });
  }
  expect_same("outputs", kValueTolerance,
              [&](Backend& b) { return b.network().forward(inputs()); });
}

TEST_P(CudaStage, Backward) {
  skip_samples_with_loose_gates();
  const InputGradients expected = cpu_->network().backward(inputs(), d_outputs_);
  const InputGradients actual = gpu_->network().backward(inputs(), d_outputs_);
  expect_close("points", flat(actual.points), flat(expected.points), kGradientTolerance);
  expect_close("directions", flat(actual.directions), flat(expected.directions),
               kGradientTolerance);
  expect_close("extra", actual.extra, expected.extra, kGradientTolerance);
  expect_same_weight_gradients();
}

TEST_P(CudaStage, DensityBackward) {
  skip_samples_with_loose_gates();
  Floats d_densities;
  for (const RawSample& d : d_outputs_) d_densities.push_back(d.log_density);
  expect_same("points", kGradientTolerance,
              [&](Backend& b) { return b.network().density_backward(points_, d_densities); });
  expect_same_weight_gradients(false);
}

TEST_P(CudaStage, ColourLossAlone) { expect_same_batch(plain_batch()); }

TEST_P(CudaStage, HuberLossOverRandomBackgroundsWithGradientsThatFadeNearCameras) {
  BatchPlan plan = plain_batch();
  plan.loss = LossType::kHuber;
  plan.training.random_background = true;
  plan.near_distance = 1.5F;
  expect_same_batch(plan);
}

TEST_P(CudaStage, DistortionLossAlone) {
  BatchPlan plan = plain_batch();
  plan.training.distortion = 10;
  expect_same_batch(plan, Light::kDark);
}

TEST_P(CudaStage, DepthLossAlone) {
  BatchPlan plan = plain_batch();
  plan.training.depth_weight = 10;
  expect_same_batch(plan, Light::kDark);
}

TEST_P(CudaStage, StereoDepthLossAlone) {
  priors_.tiles.assign(std::size_t{2} * kTilesPerPhoto, {0, {1, 0.1F, 0}, 1});
  expect_same_batch(plain_batch(), Light::kDark);
}

TEST_P(CudaStage, FreeSpaceLossAlone) {
  priors_.tiles.assign(std::size_t{2} * kTilesPerPhoto, {.free_depth = 1.2F});
  expect_same_batch(plain_batch(), Light::kDark);
}

TEST_P(CudaStage, ColourLossWithASky) {
  BatchPlan plan = plain_batch();
  plan.stepper.sky = true;
  expect_same_batch(plan);
}

TEST_P(CudaStage, UnfoldingTheGridChangesNoFeature) {
  gpu_->fold_grid(9);
  gpu_->network().backward(inputs(), d_outputs_);
  const AdamStep adam{.rate = 0.1F, .beta1 = 0.9F, .beta2 = 0.99F, .epsilon = 1e-3F};
  gpu_->apply_gradients({0, adam, adam, 1});
  const Floats folded = gpu_->network().activations(inputs(), 0);
  expect_close("saved", make_cpu_backend(read(*gpu_))->network().activations(inputs(), 0), folded,
               kValueTolerance);
  gpu_->fold_grid(13);
  EXPECT_EQ(gpu_->network().activations(inputs(), 0), folded);
}

TEST_P(CudaStage, LevelsKeepTheirGradientsUntilTheirTurn) {
  gpu_->network().backward(inputs(), d_outputs_);
  const Floats none(model_.weights.size());
  const AdamStep adam{.epsilon = 1};
  gpu_->apply_gradients({0, adam, adam, 0, 0, 2});
  EXPECT_EQ(gpu_->network().weight_gradients() == none, GetParam().grid.dense);
  gpu_->apply_gradients({0, adam, adam, 0, 1, 2});
  EXPECT_EQ(gpu_->network().weight_gradients(), none);
}

TEST_P(CudaStage, SurfaceLossAlone) {
  BatchPlan plan = plain_batch();
  plan.surface_loss = true;
  expect_same_batch(plan);
}

TEST_P(CudaStage, RaysThatCrossHundredsOfGapsSampleNoneOfThem) {
  // Slabs of one cell, across the rays of a camera that looks along z.
  const OccupancyShape shape = OccupancyShape::of(128, GetParam().extent);
  model_.info.config.marching.occupancy_resolution = shape.side();
  model_.occupancy.resize(shape.cells());
  for (int i = 0; i < shape.cells(); ++i) model_.occupancy[i] = shape.cell(i).at.z % 2;
  BatchPlan plan = plain_batch();
  plan.stepper = Stepper::of(2, GetParam().extent);
  firm_up(2);
  give_photos();
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  const BatchTotals expected = cpu_->finish();
  EXPECT_NEAR(gpu_->finish().gradient, expected.gradient, 0.005 * expected.gradient);
  EXPECT_GT(expected.visible, 64 * expected.rays);
  EXPECT_NEAR(gpu_->finish().visible, expected.visible, 0.001 * expected.visible);
}

TEST_P(CudaStage, RaysEndEarlyAndBatchesSizeTheNext) {
  firm_up();
  give_photos();
  BatchPlan plan = plain_batch();
  plan.training.batch_size = 1 << 19;
  plan.min_transmittance = 0.05F;
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  const BatchTotals expected = cpu_->finish();
  const BatchTotals actual = gpu_->finish();
  EXPECT_EQ(actual.rays, expected.rays);
  EXPECT_GT(expected.visible, expected.rays);
  EXPECT_NEAR(actual.visible, expected.visible, 0.005 * expected.visible);
  EXPECT_NEAR(actual.squared_error, expected.squared_error, 0.005 * expected.squared_error);
  EXPECT_NEAR(actual.gradient, expected.gradient, 0.005 * expected.gradient);

  // The second batch is sized by the first, and has a bar for selection.
  plan.seed = 6;
  both([&](Backend& backend) { backend.compute_gradients(plan); });
  const BatchTotals second = cpu_->finish();
  EXPECT_NEAR(gpu_->finish().rays, second.rays, 0.01 * second.rays);
  EXPECT_LT(second.trained, second.visible);
  EXPECT_NEAR(gpu_->finish().trained, second.trained, 0.02 * second.trained);
}

TEST_P(CudaStage, TilesThatStayWrongAreSetAside) {
  firm_up();
  give_photos();
  BatchPlan plan = plain_batch();
  plan.training.distractor_error = 1;
  for (plan.seed = 0; plan.seed < 20; ++plan.seed) {
    both([&](Backend& backend) { backend.compute_gradients(plan); });
  }
  // Rays race for their tiles' errors, so the backends set aside slightly different ones.
  const float expected = cpu_->finish().gradient;
  EXPECT_NEAR(gpu_->finish().gradient, expected, 0.5 * expected);
}

TEST_P(CudaStage, PhotoGradients) {
  BatchPlan plan = plain_batch();
  plan.training.refine_lens = plan.photo_gradients = true;
  expect_same_batch(plan);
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
    expect_close("kind" + std::to_string(kind), of(actual), of(expected), kGradientTolerance);
  }
}

TEST_P(CudaStage, OptimizerOnItsOwnGradients) {
  const AdamStep adam{.rate = 0.1F, .beta1 = 0.9F, .beta2 = 0.99F, .epsilon = 1e-3F, .l2 = 1e-3F};
  const cpu::Team team;
  cpu::Parameters reference(model_);
  for (std::uint32_t step = 0; step < 3; ++step) {
    const std::size_t count = 100 + 50 * step;
    gpu_->network().backward({std::span(points_).first(count), std::span(directions_).first(count),
                              std::span(extra_).first(count * GetParam().extra_inputs)},
                             std::span(d_outputs_).first(count));
    const UpdatePlan plan{step, adam, adam, step == 1 ? 0 : 0.5F};
    reference.gradients.assign(gpu_->network().weight_gradients());
    cpu::update_weights(team, plan, cpu_->network().layout(), reference);
    gpu_->apply_gradients(plan);
  }
  const auto moved = [&](Floats weights) {
    for (std::size_t i = 0; i < weights.size(); ++i) weights[i] -= model_.weights[i];
    return weights;
  };
  // Moments are kept in bfloat16, which rounds by up to 0.4%.
  constexpr double kTolerance = 0.01;
  const Model actual = read(*gpu_);
  const OptimizerState& state = actual.optimizer.value();
  expect_close("average", moved(actual.weights), moved(reference.averaged.to_vector()), kTolerance);
  expect_close("weights", moved(state.weights), moved(reference.latest.to_vector()), kTolerance);
  expect_close("first", state.first_moments, reference.first_moments.to_vector(), kTolerance);
  expect_close("second", state.second_moments, reference.second_moments.to_vector(), kTolerance);
  EXPECT_EQ(gpu_->network().weight_gradients(), Floats(model_.weights.size()));
}

TEST_P(CudaStage, Occupancy) {
  firm_up();
  give_photos();
  const auto thickness = [&](Backend& backend) { return read(backend).occupancy; };
  both([](Backend& backend) { backend.refresh_occupancy({.round = 3, .decay = 0.5F}); });
  expect_same("refreshed", 0.01, thickness);
  both([](Backend& backend) { backend.reset_occupancy(); });
  expect_same("reset", 0.01, thickness);
}

TEST_P(CudaStage, Render) {
  firm_up();
  FramePlan plan{
      camera(53, 37, 0.5F),
      {.samples_per_pixel = 2, .snap_to_pixel_centers = false, .min_transmittance = 0.01F},
      Stepper::of(2, GetParam().extent)};
  const auto samples = static_cast<double>(cpu_->render(plan));
  EXPECT_NEAR(gpu_->render(plan), samples, 0.5 * samples);
  const auto frame = [](Backend& backend) { return backend.read_frame().pixels; };
  expect_same("plain", 0.005, frame);

  plan.options.aperture = 0.05F;
  plan.options.tone_curve = ToneCurve::kAces;
  plan.crop.half_size = {2, 0.6F, 0.8F};
  plan.camera.motion = {{0, 1, 0}, 0.1F, {0.1F, 0, 0}, {.down = 0.5F, .open = 0.5F}};
  for (const bool measures : {false, true}) {
    plan.measures = measures;
    both([&](Backend& backend) { backend.render(plan); });
    expect_same(measures ? "measures" : "effects", 0.02, frame);
  }
}

TEST_P(CudaStage, BatchFromPartsOfPhotos) {
  firm_up();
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
    ::testing::Values(Case{"Default", small_grid(8, 4), {64, 1}, {64, 2}},
                      Case{"TwoFeaturesThreeCascades", small_grid(16, 2), {64, 1}, {64, 2}, 0, 4},
                      Case{"NarrowDense", small_grid(5, 2, true), {32, 1}, {32, 2}},
                      Case{"DeepWithExtraInputs", small_grid(16, 4), {64, 3}, {32, 1}, 5},
                      Case{"WideHdr", small_grid(6, 4), {128, 2}, {128, 3}, 16, 2, true}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace hashlight
