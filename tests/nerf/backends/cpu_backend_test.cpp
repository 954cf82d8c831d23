#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "cpu_reference.h"
#include "nerf/model/initial_occupancy.h"

namespace hashlight::testing {
namespace {

constexpr int kExtent = 2;
constexpr int kWidth = 29;  // Neither side is a whole number of tiles.
constexpr int kHeight = 11;

Config small_config() {
  Config config;
  config.grid = {false, 3, 4, 9, 4, 16, 0, std::nullopt};
  config.grid.contraction = 1;
  config.density = config.color = {16, 1};
  config.extra_inputs = 2;
  config.marching.occupancy_resolution = 8;
  return config;
}

/// A ray through the reference network, sample by sample.
struct ReferenceRay {
  Vec3d color;
  double transmittance = 1;
  std::vector<int> steps;
  Doubles weights;
  double free_space_loss = 0;

  /// With steps of `width`.
  double distortion(double width) const {
    double sum = 0;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      sum += weights[i] * weights[i] / 3;
      for (std::size_t j = 0; j < i; ++j)
        sum += 2 * weights[i] * weights[j] * (steps[i] - steps[j]);
    }
    return sum * width;
  }

  double depth_loss(double width, double surface) const {
    double miss = 0;
    for (std::size_t i = 0; i < steps.size(); ++i)
      miss += weights[i] * (steps[i] * width - surface);
    return std::abs(miss) < 0.1 ? miss * miss : 0.2 * std::abs(miss) - 0.01;
  }
};

/// One of the photo's `PhotoTerms`, changed by so little that the first order will do.
struct Nudge {
  int term = 0;
  double by = 0;

  double of(int wanted) const { return wanted == term ? by : 0; }
  Vec3d vector(int first) const { return {of(first), of(first + 1), of(first + 2)}; }

  /// For a pinhole camera that is not turned.
  Vec3d direction(Vec3d given) const {
    const double squared_radius = (given.x * given.x + given.y * given.y) / (given.z * given.z);
    const double zoom = 1 - of(PhotoTerms::kFocal) - of(PhotoTerms::kBend) * squared_radius;
    const Vec3d zoomed = normalize(Vec3d{given.x * zoom, given.y * zoom, given.z});
    return zoomed + cross(vector(PhotoTerms::kTurn), zoomed);
  }
};

/// From a scene cube of side 2, whose inner half is not contracted.
Vec3d on_contracted_grid(Vec3d point) {
  const Vec3d offset = point - 0.5;
  const double side = 2 * std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)});
  return offset * (side > 1 ? (2 - 1 / side) / side : 1) / 1.5 + 0.5;
}

/// A random field, half of whose cells are occupied, and a photo of noise that looks into it.
class CpuBackend : public ::testing::Test {
 protected:
  CpuBackend() {
    Random random(5, 0);
    for (int i = 0; i < shape.cells(); ++i) {
      const bool occupied = !shape.is_covered(shape.cell(i)) && random.uniform() < 0.5F;
      model.occupancy.push_back(occupied ? 1 : 0);
      // Marks are valid clearances if cells claim only themselves.
      marks.push_back(mark_cell(shape, i, model.occupancy[i], 0.5F, marks.data()) < 0 ? -1 : 1);
    }
    marcher.clearance = marks.data();
    for (std::uint8_t& byte : bytes) byte = random.below(256);
    for (float& depth : depths) depth = random.uniform() < 0.3F ? 0 : 1 + random.uniform();

    plan.training.batch_size = 1500;
    plan.min_transmittance = 0.4F;
    plan.training.distortion = 0.3F;
    plan.training.selection = 0;
  }

  std::unique_ptr<Backend> start() const {
    auto backend = make_cpu_backend(model);
    backend->set_photos({&photo, 1});
    backend->set_priors(priors);
    return backend;
  }

  ReferenceRay trace(const ReferenceNetwork& network, const RayPath& path, float cutoff,
                     Nudge nudge = {}, float free_distance = 0) const {
    Doubles extra(model.info.extra.begin(), model.info.extra.end());
    for (int i = 0; i < std::ssize(extra); ++i) extra[i] += nudge.of(PhotoTerms::kExtra + i);
    const Vec3d origin = path.ray.origin.as<double>() + nudge.vector(PhotoTerms::kShift);
    const Vec3d direction = nudge.direction(path.ray.direction.as<double>());
    const auto sigmoid = [](double v) { return 1 / (1 + std::exp(-v)); };
    ReferenceRay ray;
    for (int step = 0; step < path.end && ray.transmittance >= cutoff; ++step) {
      if (!marcher.stretch(path, step).occupied) continue;
      const PathSample sample = marcher.sample(path, step);
      const bool sky = marcher.is_sky(path, step);
      const Vec3d point = sky ? sample.point.as<double>()
                              : on_contracted_grid(origin + direction * double{sample.distance});
      const auto [raw, log_density] = network.output(point, direction, extra);
      const double thickness = std::exp(log_density) * sample.length;
      const double alpha = 1 - std::exp(-thickness);
      if (!sky && sample.distance < free_distance) ray.free_space_loss += std::log1p(thickness);
      ray.steps.push_back(step);
      ray.weights.push_back(ray.transmittance * alpha);
      ray.color += Vec3d{sigmoid(raw.x), sigmoid(raw.y), sigmoid(raw.z)} * ray.weights.back();
      ray.transmittance *= 1 - alpha;
    }
    return ray;
  }

  struct ReferenceBatch {
    double loss = 0, squared_error = 0;
    int visible = 0, cut_off = 0;
  };

  ReferenceBatch batch(const ReferenceNetwork& network, int count, Nudge nudge = {},
                       std::uint32_t earlier_rays = 0) const {
    ReferenceBatch sums;
    for (int i = 0; i < count; ++i) {
      const TrainingRay drawn = plan.draw_ray({&photo, 1, priors.view()}, marcher, i, earlier_rays);
      const ReferenceRay ray =
          trace(network, drawn.path, plan.min_transmittance, nudge, drawn.free_distance);
      sums.loss += plan.training.free_space * ray.free_space_loss;
      const Vec3d gain = drawn.gain.as<double>() * (nudge.vector(PhotoTerms::kGain) + 1.0);
      const Vec3d miss = ray.color * gain + drawn.background.as<double>() * ray.transmittance -
                         drawn.target.as<double>();
      if (drawn.surface >= 0) {
        sums.loss += drawn.surface_weight * ray.depth_loss(stepper.min_step, drawn.surface);
      }
      const double distortion = plan.training.distortion * ray.distortion(stepper.min_step);
      sums.loss += drawn.trust * dot(miss, miss) + distortion;
      sums.squared_error += dot(miss, miss) / 3;
      sums.visible += static_cast<int>(ray.steps.size());
      sums.cut_off += ray.transmittance < plan.min_transmittance ? 1 : 0;
    }
    return sums;
  }

  static Model read(Backend& backend) {
    Model copy;
    copy.optimizer.emplace();
    backend.read_model(copy);
    return copy;
  }

  Model model = lively_model(small_config(), kExtent);
  const OccupancyShape shape = OccupancyShape::of(small_config(), kExtent);
  const Stepper stepper = Stepper::of(24, kExtent);
  std::vector<Clearance> marks;
  Marcher marcher{stepper, shape};

  // It stands outside the scene cube, and its outer rays miss that.
  const RayCamera camera{{kWidth, kHeight, 9, 9, 14, 5, {}}, {}, {0.43F, 0.56F, 2.3F}};
  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(std::size_t{4} * kWidth * kHeight);
  std::vector<float> depths = std::vector<float>(std::size_t{7} * 3);
  const TrainingPhoto photo{.camera = camera,
                            .bytes = bytes.data(),
                            .depth = {depths.data(), 7, 3},
                            .gain = {0.9F, 0.7F, 0.8F},
                            .extra = {model.info.extra[0], model.info.extra[1]}};
  DepthPriors priors;
  BatchPlan plan{9, {}, LossType::kL2, stepper};
  const UpdatePlan update{
      0, {0.02F, 0.9F, 0.99F, 1e-8F, 0.1F, 0}, {0.05F, 0.8F, 0.95F, 1e-8F, 0.2F, 0.01F}, 0.25F};
};

TEST_F(CpuBackend, BatchGradientMatchesFiniteDifferencesOfItsLoss) {
  const auto backend = start();
  backend->compute_gradients(plan);
  const auto loss = [&](const ReferenceNetwork& network) {
    return batch(network, plan.ray_count({})).loss;
  };
  expect_gradient_of(loss, ReferenceNetwork(model), backend->network().weight_gradients());
}

TEST_F(CpuBackend, OneRayIn64AsksTheSkyAloneForGreyAlsoBehindTheCamera) {
  plan.stepper.sky = marcher.stepper.sky = true;
  int sky_rays = 0, behind = 0;
  for (int i = 0; i < 6400; ++i) {
    const TrainingRay ray = plan.draw_ray({&photo, 1}, marcher, i);
    if (ray.tile >= 0) continue;
    ++sky_rays;
    behind += ray.path.ray.direction.z > 0 ? 1 : 0;
    EXPECT_TRUE(marcher.is_sky(ray.path, 0));
    EXPECT_EQ(length(ray.target - 0.5F), 0);
  }
  EXPECT_NEAR(sky_rays, 100, 30);
  EXPECT_NEAR(behind, 50, 25);
}

TEST_F(CpuBackend, GradientsOfTheSkyAndOfDepthPriorsMatchFiniteDifferences) {
  std::ranges::fill(depths, 0.0F);
  Random random(8, 0);
  for (int tile = 0; tile < kTilesPerPhoto; ++tile) {
    const float free_depth = tile % 5 == 0 ? DepthPrior::kSky : 2 * random.uniform();
    priors.tiles.push_back({free_depth, {0.6F, 0.1F, -0.1F}, random.uniform()});
  }
  plan.stepper.sky = marcher.stepper.sky = true;
  plan.min_transmittance = 0.05F;
  ASSERT_LT(plan.draw_ray({&photo, 1}, marcher, 0).trust, 1) << "the batch needs a sky ray";
  for (const auto& [stereo_depth, free_space] : {std::pair(0.0F, 0.0F), {9, 0}, {0, 1}}) {
    plan.training.stereo_depth = stereo_depth;
    plan.training.free_space = free_space;
    const auto backend = start();
    backend->compute_gradients(plan);
    const auto loss = [&](const ReferenceNetwork& network) {
      return batch(network, plan.ray_count({})).loss;
    };
    expect_gradient_of(loss, ReferenceNetwork(model), backend->network().weight_gradients());
  }
}

TEST_F(CpuBackend, PhotoGradientsMatchFiniteDifferences) {
  plan.photo_gradients = plan.training.refine_lens = true;
  const ReferenceNetwork network(model);
  for (const bool sky : {false, true}) {
    plan.stepper.sky = marcher.stepper.sky = sky;
    const auto backend = start();
    backend->compute_gradients(plan);
    const PhotoTerms gradient = backend->photo_gradients().at(0);
    for (int term = 0; term < PhotoTerms::kExtra + 2; ++term) {
      const double expected = slope_of([&](double by) {
        return batch(network, plan.ray_count({}), {term, by}).loss;
      });
      ASSERT_GT(std::abs(expected), 1e-3) << term << ", sky " << sky;
      EXPECT_NEAR(gradient.value[term] / expected, 1, 0.02) << term << ", sky " << sky;
    }
  }
}

TEST_F(CpuBackend, TilesThatStayWrongLoseMostOfTheirGradient) {
  plan.training.distortion = plan.training.depth_weight = 0;
  const auto backend = start();
  for (plan.seed = 0; plan.seed < 40; ++plan.seed) backend->compute_gradients(plan);
  const float trusting = backend->finish().gradient;
  plan.training.distractor_error = 1;
  backend->compute_gradients(plan);
  EXPECT_LT(backend->finish().gradient, trusting / 2);
}

TEST_F(CpuBackend, EachBatchIsDrawnFromTheTotalsOfTheLast) {
  const auto backend = start();
  BatchTotals totals;
  for (plan.seed = 0; plan.seed < 3; ++plan.seed) {
    const int rays = plan.ray_count(totals);
    const ReferenceBatch expected = batch(ReferenceNetwork(model), rays, {}, totals.all_rays());
    ASSERT_GT(expected.cut_off, 0);
    backend->compute_gradients(plan);
    totals = backend->finish();
    EXPECT_EQ(totals.rays, rays);
    EXPECT_EQ(totals.visible, expected.visible);
    EXPECT_EQ(totals.trained, expected.visible);
    EXPECT_GE(totals.evaluated, expected.visible);
    EXPECT_NEAR(totals.squared_error / expected.squared_error, 1, 1e-4);
  }
}

TEST_F(CpuBackend, SelectionTrainsFewerSamplesToMuchTheSameGradient) {
  plan.training.batch_size = 20000;
  const auto second_gradient = [&](float selection) {
    plan.training.selection = selection;
    const auto backend = start();
    backend->compute_gradients(plan);
    backend->apply_gradients({.matrices = {.epsilon = 1}, .grid = {.epsilon = 1}});
    backend->compute_gradients(plan);
    const bool skipped_many = backend->finish().trained < 0.7 * backend->finish().visible;
    EXPECT_EQ(skipped_many, selection > 0);
    return backend->network().weight_gradients();
  };
  const std::vector<float> all = second_gradient(0);
  const std::vector<float> some = second_gradient(2);
  const auto product = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  EXPECT_NEAR(product(all, some) / product(all, all), 1, 0.1);
}

TEST_F(CpuBackend, AdamUpdatesMatricesAndTouchedEntriesAndTheAverageFollowsAllWeights) {
  const auto backend = start();
  const NetworkLayout& layout = backend->network().layout();
  for (const Vec3 point : {Vec3{0.2F, 0.3F, 0.4F}, Vec3{0.8F, 0.3F, 0.4F}}) {
    const Model before = read(*backend);
    const OptimizerState& state = *before.optimizer;
    backend->network().density_backward({&point, 1}, std::vector{1.0F});
    const std::vector<float> gradients = backend->network().weight_gradients();
    backend->apply_gradients(update);
    const Model after = read(*backend);

    for (std::size_t i = 0; i < layout.size; ++i) {
      const auto entry = std::span(gradients).subspan(i - i % layout.features, layout.features);
      AdamState expected{state.weights[i], state.first_moments[i], state.second_moments[i]};
      if (i < layout.grid_offset) {
        expected = update.matrices(expected, gradients[i]);
      } else if (std::ranges::count(entry, 0.0F) < layout.features) {
        expected = update.grid(expected, gradients[i]);
      }
      ASSERT_NEAR(after.optimizer->weights[i], expected.weight, 1e-5) << i;
      ASSERT_NEAR(after.optimizer->first_moments[i], expected.first, 1e-6) << i;
      ASSERT_NEAR(after.optimizer->second_moments[i], expected.second, 1e-6) << i;
      ASSERT_NEAR(after.weights[i], mix(before.weights[i], expected.weight, 0.25F), 1e-5) << i;
    }
    EXPECT_EQ(backend->network().weight_gradients(), std::vector<float>(layout.size));
  }
}

TEST_F(CpuBackend, TrainingRepeatsExactly) {
  plan.training.selection = 1;
  const auto train = [&] {
    const auto backend = start();
    for (plan.seed = 0; plan.seed < 5; ++plan.seed) {
      backend->refresh_occupancy({plan.seed, 0.5F});
      backend->compute_gradients(plan);
      backend->apply_gradients(update);
    }
    return read(*backend).weights;
  };
  EXPECT_EQ(train(), train());
}

TEST_F(CpuBackend, RendersTheAveragedWeightsAsTheReferenceDoes) {
  const std::vector<float> zeros(model.weights.size());
  model.optimizer = {1, zeros, zeros, zeros};
  const FramePlan frame{camera, {2, false, 0.4F, 1}, stepper};
  const auto backend = start();
  EXPECT_GT(backend->render(frame), 0);
  const Picture picture = backend->read_frame();
  ASSERT_EQ(picture.pixels.size(), kWidth * kHeight);

  const ReferenceNetwork network(model);
  for (int i = 0; i < kWidth * kHeight; ++i) {
    Vec3d color;
    double alpha = 0;
    for (int pass = 0; pass < 2; ++pass) {
      const auto ray = trace(network, frame.path(marcher, i % kWidth, i / kWidth, pass), 0.4F);
      const double scale = ray.transmittance < 0.4F ? 0.5 / (1 - ray.transmittance) : 0.5;
      color += ray.color * scale;
      alpha += (1 - ray.transmittance) * scale;
    }
    ASSERT_LT(length(picture.pixels[i].rgb.as<double>() - color), 1e-4) << i;
    ASSERT_NEAR(picture.pixels[i].alpha, alpha, 1e-4) << i;
  }
}

TEST_F(CpuBackend, AModelWithoutOccupancyIsEmpty) {
  model.occupancy.clear();
  const auto backend = start();
  EXPECT_EQ(backend->render({camera, {}, stepper}), 0);
  for (const Rgba& pixel : backend->read_frame().pixels) ASSERT_EQ(pixel.alpha, 0);
  EXPECT_TRUE(read(*backend).occupancy.empty());
}

TEST_F(CpuBackend, ARefreshProbesItsCellsAndLeavesTheRest) {
  const auto backend = start();
  backend->reset_occupancy();
  const std::vector<float> before = read(*backend).occupancy;
  ASSERT_GT(std::ranges::count(before, kUnseen), 0);
  const OccupancyRefresh refresh{3, 0.05F};
  backend->refresh_occupancy(refresh);
  const std::vector<float> after = read(*backend).occupancy;

  std::vector<Vec3> points(shape.cells());
  for (int i = 0; i < shape.cells(); ++i) points[i] = refresh.probe_point(shape, i);
  const std::vector<float> log_densities = backend->network().density_forward(points);
  for (int i = 0; i < shape.cells(); ++i) {
    const float density = activate_density(log_densities[i]);
    const bool probed = refresh.probes(shape, i, before[i], 0);
    ASSERT_NEAR(after[i], probed ? refresh.updated(before[i], density) : before[i], 1e-6) << i;
  }
}

TEST_F(CpuBackend, RulingOutPhotosByBlocksChangesNoCell) {
  model.info.config.marching.occupancy_resolution = 32;
  model = lively_model(model.info.config, 4);
  const OccupancyShape wide = OccupancyShape::of(32, 4);
  for (std::uint32_t seed = 0; seed < 8; ++seed) {
    Random random(seed, 0);
    std::vector<TrainingPhoto> photos(3, photo);
    for (TrainingPhoto& moved : photos) {
      const Vec3 axis = normalize(random.uniform3() - 0.5F);
      const float angle = 6 * random.uniform();
      const auto turned = [&](Vec3 v) { return rotate(v, axis, angle); };
      moved.camera.rotation = {turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})};
      moved.camera.position = random.uniform3() * 3 - 1;
      Intrinsics& lens = moved.camera.intrinsics;
      lens.fx = lens.fy = static_cast<float>(lens.width) * (0.3F + 2 * random.uniform());
      moved.clear_radius = seed % 2 == 0 ? 0 : random.uniform();
    }
    const auto backend = make_cpu_backend(model);
    backend->set_photos(photos);
    backend->reset_occupancy();
    const std::vector<float> thickness = backend->read_occupancy();
    for (int i = 0; i < wide.cells(); ++i) {
      InitialCell cell = InitialCell::at(wide, wide.cell(i));
      for (const TrainingPhoto& moved : photos) cell.look(moved);
      ASSERT_EQ(thickness[i], cell.thickness()) << "seed " << seed << ", cell " << i;
    }
  }
}

TEST_F(CpuBackend, ProfilingCountsEachStageWhileItIsOn) {
  const auto backend = start();
  for (const bool on : {true, true, false}) {
    backend->timer().set_on(on);
    backend->compute_gradients(plan);
    backend->compute_gradients(plan);
  }
  const std::vector<StageTime> times = backend->timer().stages();
  ASSERT_FALSE(times.empty());
  EXPECT_EQ(times.front().name, "rays");
  for (const StageTime& time : times) EXPECT_EQ(time.calls, 2) << time.name;
}

}  // namespace
}  // namespace hashlight::testing
