// What the renderer makes of a grey cube whose place is known, on both backends.
#include <algorithm>
#include <numeric>

#include "hashlight/testbed.h"
#include "image/srgb.h"
#include "nerf/model/config_file.h"
#include "nerf/model/layout.h"
#include "nerf/model/occupancy.h"
#include "nerf/snapshot/snapshot.h"
#include "support/cuda.h"
#include "support/errors.h"
#include "support/files.h"

namespace hashlight {
namespace {

constexpr Vec3d kCubeCenter{100, 200, 300};
constexpr double kCubeDensity = 403.43;  ///< e⁶.
/// In the dataset's units: how far behind a face half of the light is gone.
constexpr double kSkin = 0.6931 / kCubeDensity * 4;

/// A cube of side 2 around `kCubeCenter`, in a model whose axes are not the dataset's.
Model cube_model() {
  Model model;
  ModelInfo& info = model.info;
  info.config =
      load_config("cpu", std::vector<std::string>{"marching.step_scale=1", "marching.sky=false"});
  info.framing = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}, 0.25, kCubeCenter * -0.25 + 0.5, 2};
  info.home_view = {{48, 48, 60, 60, 24, 24}, {{}, kCubeCenter + Vec3d{0, 0, 5}}};

  // All features are 1, and one hidden neuron passes the first of them on.
  const NetworkLayout layout(info.config, info.framing.extent);
  model.weights.assign(layout.size, 1);
  std::fill_n(model.weights.begin(), layout.grid_offset, 0);
  model.weights[layout.density.front().offset] = 1;
  model.weights[layout.density.back().offset] = 6;

  const auto shape = OccupancyShape::of(info.config.marching.occupancy_resolution, 2);
  for (int index = 0; index < shape.cells(); ++index) {
    const Vec3 offset = shape.point(shape.cell(index), {0.5F, 0.5F, 0.5F}) - 0.5F;
    const float reach = max_component(each(offset, [](float v) { return std::abs(v); }));
    model.occupancy.push_back(reach < 0.25F ? 1 : 0);
  }
  return model;
}

const Rgba& pixel_at(const Picture& picture, int x, int y) {
  return picture.pixels.at(y * picture.width + x);
}

/// The pixels that a picture covers, those that are partly covered in proportion.
double coverage(const Picture& picture) {
  return std::accumulate(picture.pixels.begin(), picture.pixels.end(), 0.0,
                         [](double sum, const Rgba& pixel) { return sum + pixel.alpha; });
}

/// The half-covered pixels in the middle row.
std::ptrdiff_t blur(const Picture& picture) {
  return std::ranges::count_if(std::span(&pixel_at(picture, 0, 24), picture.width),
                               [](const Rgba& p) { return p.alpha > 0.05F && p.alpha < 0.95F; });
}

class Cube : public ::testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override {
    if (GetParam() == BackendChoice::kCuda) {
      SKIP_WITHOUT_GPU();
    }
    save_snapshot(dir_ / "cube.hlight", cube_model());
    open();
    camera_ = testbed_->home_view();
  }
  void open() {
    testbed_ = std::make_unique<Testbed>(
        TestbedSetup{.backend = GetParam(), .snapshot = dir_ / "cube.hlight"});
  }
  Picture draw(const RenderOptions& options = {}) { return testbed_->render(camera_, options); }
  /// At the middle of the picture.
  float depth() { return testbed_->render_surface(camera_).depths.at(24 * 48 + 24); }

  testing::ScratchDir dir_;
  std::unique_ptr<Testbed> testbed_;
  Camera camera_;
};

TEST_P(Cube, HasItsSurfaceInTheDatasetsUnitsAndAxes) {
  const SurfaceMap map = testbed_->render_surface(camera_, {.step_scale = 0.25F});
  ASSERT_EQ(map.depths.size(), 48 * 48);
  EXPECT_EQ(map.depths.front(), 0);
  EXPECT_EQ(map.normals.front(), Vec3{});
  for (const int x : {12, 24, 35}) {
    const int i = 15 * 48 + x;
    const Vec3d expected = kCubeCenter + Vec3d{(x + 0.5 - 24) / 15, 8.5 / 15, 1 - kSkin};
    EXPECT_NEAR(map.depths[i], 4 + kSkin, 0.002);
    EXPECT_LT(length(map.points[i] - expected), 0.003);
    EXPECT_GT(map.normals[i].z, 0.999);
  }
}

TEST_P(Cube, HasTheSameDepthsAlone) {
  const DepthMap alone = testbed_->render_depth(camera_);
  const SurfaceMap map = testbed_->render_surface(camera_);
  ASSERT_EQ(alone.depths.size(), map.depths.size());
  for (std::size_t i = 0; i < map.depths.size(); ++i) {
    ASSERT_NEAR(alone.depths[i], map.depths[i], 1e-3);
  }
}

TEST_P(Cube, HasTheSameNormalsFromTheSideAndThroughOnePixel) {
  const double half = std::sqrt(0.5);
  camera_.intrinsics = {1, 1, 60, 60, 0.5F, 0.5F};
  camera_.pose = {{{half, 0, -half}, {0, 1, 0}, {half, 0, half}}, kCubeCenter + Vec3d{4, 0, 3}};
  const SurfaceMap map = testbed_->render_surface(camera_, {.step_scale = 0.25F});
  EXPECT_LT(length(map.points.at(0) - kCubeCenter - Vec3d{1, 0, 0}), 0.01);
  EXPECT_GT(map.normals.at(0).x, 0.999);
}

TEST_P(Cube, StandsBeforeASkyThatHasNoDepthAndCanBeLeftOut) {
  const double alone = coverage(testbed_->render(camera_));
  const DepthMap depths = testbed_->render_depth(camera_);
  testbed_->configure({"marching.sky=true"});
  EXPECT_NEAR(coverage(testbed_->render(camera_)), 48 * 48, 0.01);
  EXPECT_EQ(coverage(testbed_->render(camera_, {.sky = false})), alone);
  EXPECT_EQ(testbed_->render_depth(camera_).depths, depths.depths);
}

TEST_P(Cube, HasTheExposureOfThePhotosNearTheView) {
  const float plain = pixel_at(testbed_->render(camera_), 24, 24).rgb.x;
  Model model = cube_model();
  const RayCamera placed = RayCamera::from(camera_, model.info.framing);
  model.info.log_gains = {
      {{placed.position, -placed.rotation.z, Vec3{} + std::log(1.5F)}}, 1, 0.1F};
  save_snapshot(dir_ / "cube.hlight", model);
  open();
  EXPECT_NEAR(pixel_at(testbed_->render(camera_), 24, 24).rgb.x, 1.5F * plain, 1e-3F);
  camera_.pose.position.z += 2;
  EXPECT_NEAR(pixel_at(testbed_->render(camera_), 24, 24).rgb.x, plain, 1e-2F);
}

TEST_P(Cube, IsCutByATurnedCropBox) {
  EXPECT_NEAR(coverage(draw()), 30 * 30, 10);
  // The box's first axis is the dataset's z.
  testbed_->set_crop(CropBox{kCubeCenter, {1, 8, 0.6}, {{0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}});
  EXPECT_NEAR(depth(), 4.5 + kSkin, 0.005);
  EXPECT_EQ(pixel_at(draw(), 24, 12).alpha, 1);
  EXPECT_EQ(pixel_at(draw(), 14, 24).alpha, 0);
  EXPECT_EQ(pixel_at(draw({.mode = RenderMode::kOccupancy}), 14, 24).alpha, 0);
  EXPECT_EQ(testbed_->densities(std::vector{kCubeCenter + Vec3d{0.5, 0, 0}}).at(0), 0);
}

TEST_P(Cube, KeepsItsSizeThroughAnOrthographicLens) {
  camera_.intrinsics = {48, 48, 10, 10, 24, 24, {LensModel::kOrthographic}};
  EXPECT_NEAR(coverage(draw()), 20 * 20, 1);
  EXPECT_NEAR(depth(), 4 + kSkin, 0.005);
}

TEST_P(Cube, ShowsBehindAPanoramaAtBothEnds) {
  camera_.intrinsics = {48, 48, 24 / kPi, 48 / kPi, 24, 24, {LensModel::kPanorama}};
  camera_.pose.position = kCubeCenter - Vec3d{0, 0, 3};
  const Picture picture = draw();
  EXPECT_EQ(pixel_at(picture, 0, 24).alpha + pixel_at(picture, 47, 24).alpha, 2);
  EXPECT_EQ(pixel_at(picture, 24, 24).alpha, 0);
}

TEST_P(Cube, IsSharpOnlyAtTheFocusDistance) {
  RenderOptions options{.samples_per_pixel = 32, .aperture = 0.4F, .focus_distance = 4};
  EXPECT_LE(blur(draw(options)), 2);
  options.focus_distance = 2;  // The circle of confusion is then 12 pixels across.
  EXPECT_NEAR(blur(draw(options)), 20, 5);
}

TEST_P(Cube, IsSmearedByAnOpenShutterAndShearedByARollingOne) {
  camera_.motion = {{{}, camera_.pose.position + Vec3d{0.4, 0, 0}}, {.open = 1}};
  EXPECT_NEAR(blur(draw({.samples_per_pixel = 32})), 12, 2);
  camera_.motion->shutter = {.down = 1};
  const Picture picture = draw();
  EXPECT_EQ(blur(picture), 0);
  EXPECT_EQ(pixel_at(picture, 6, 10).alpha, 0);
  EXPECT_EQ(pixel_at(picture, 6, 37).alpha, 1);
}

TEST_P(Cube, FollowsExposureAndToneCurves) {
  const auto light = [&](float exposure, ToneCurve curve) {
    return srgb_to_linear(
        pixel_at(draw({.exposure = exposure, .tone_curve = curve}), 24, 24).rgb.x);
  };
  const float grey = srgb_to_linear(0.5F);
  EXPECT_NEAR(light(1, ToneCurve::kNone), 2 * grey, 1e-3);
  EXPECT_NEAR(light(0, ToneCurve::kReinhard), grey / (1 + grey), 1e-3);
  for (const ToneCurve curve : {ToneCurve::kAces, ToneCurve::kHable, ToneCurve::kReinhard}) {
    EXPECT_LT(light(-12, curve), 1e-3);
    EXPECT_LT(light(3, curve), light(4, curve));
    EXPECT_LT(light(4, curve), 1);
  }
}

TEST_P(Cube, StandsOutInEveryMode) {
  using enum RenderMode;
  for (const RenderMode mode :
       {kDepth, kNormals, kPositions, kOpacity, kCost, kSlice, kOccupancy, kActivation}) {
    const Picture picture = draw({.focus_distance = 5, .mode = mode});
    EXPECT_GT(length(pixel_at(picture, 24, 24).rgb - pixel_at(picture, 2, 2).rgb), 0.3)
        << static_cast<int>(mode);
  }
  EXPECT_EQ(coverage(draw({.focus_distance = 3.9F, .mode = kSlice})), 0);
  EXPECT_TRUE(testing::fails_with("no neuron 3 in layer 4",
                                  [&] { draw({.mode = kActivation, .layer = 4, .neuron = 3}); }));
}

TEST_P(Cube, AnswersAboutPoints) {
  const std::vector points{kCubeCenter + 0.9, kCubeCenter + 1.1, kCubeCenter + 50};
  const std::vector<float> densities = testbed_->densities(points);
  EXPECT_NEAR(densities.at(0), kCubeDensity, 0.03 * kCubeDensity);
  EXPECT_EQ(densities.at(1) + densities.at(2), 0);
  EXPECT_EQ(testbed_->colors(points, std::vector(3, Vec3{0, 0, 1})).at(0), Vec3{} + 0.5F);
  EXPECT_TRUE(testbed_->bounds().contains(kCubeCenter + 3.9));
  EXPECT_FALSE(testbed_->bounds().contains(kCubeCenter + 4.1));
}

TEST_P(Cube, LosesErasedCellsInSnapshotsTooUntilTheyAreRestored) {
  OccupiedCells front = testbed_->occupied_cells();
  EXPECT_EQ(front.cells.size(), 32 * 32 * 32);
  // The model's y is the dataset's z.
  std::erase_if(front.cells, [](const OccupancyCell& cell) { return cell.at.y < 32; });
  const std::vector<ErasedCell> erased = testbed_->erase(front.cells);
  EXPECT_NEAR(depth(), 5 + kSkin, 0.005);
  testbed_->save_snapshot(dir_ / "cube.hlight");
  open();
  EXPECT_NEAR(depth(), 5 + kSkin, 0.005);
  testbed_->restore(erased);
  EXPECT_NEAR(depth(), 4 + kSkin, 0.005);
  EXPECT_TRUE(testing::fails_with("no cell", [&] {
    testbed_->erase(std::vector{OccupancyCell{2, {}}});
  }));
}

TEST_P(Cube, TakesNewSettingsButNoNewShape) {
  testbed_->configure({"training.batch_size=4321"});
  EXPECT_NE(testbed_->config().find("4321"), std::string::npos);
  EXPECT_TRUE(
      testing::fails_with("cannot change", [&] { testbed_->configure({"network.n_neurons=64"}); }));
}

INSTANTIATE_TEST_SUITE_P(Render, Cube, ::testing::Values(BackendChoice::kCpu, BackendChoice::kCuda),
                         [](const auto& test) {
                           return test.param == BackendChoice::kCpu ? "Cpu" : "Cuda";
                         });

}  // namespace
}  // namespace hashlight
