// Starting from another model, growing, and the contracts of every engine.
#include "splats/density_control.h"
#include "splats/random_splats.h"
#include "splats/seeding.h"
#include "splats/trainer.h"
#include "support/renderable_contract.h"
#include "support/trainable_contract.h"

namespace hashlight::testing {
namespace {

using namespace splats;

/// A grey ball in the middle of a scene, as a stand-in for its field.
SplatCloud ball_in(const Scene& scene, double radius) {
  SplatCloud ball = random_splats(1500, 7, 0.03F, 0);
  for (Splat& splat : ball.splats) {
    splat.shape = {
        .position =
            scene.framing.to_dataset(normalize(splat.shape.position.as<double>()) * radius + 0.5)
                .as<float>(),
        .opacity_logit = 3,
        .log_scale = Vec3{} + static_cast<float>(std::log(radius / 12 / scene.framing.scale))};
    splat.colors = {};
  }
  return ball;
}

struct SplatEngine {
  static constexpr int kSteps = 100;

  static std::unique_ptr<SplatModel> make(std::shared_ptr<const Scene> scene) {
    const SplatSetup setup{.scene = std::move(scene), .settings = {.max_splats = 2000}};
    SplatModel field(ball_in(Scene{.framing = demo_framing()}, 0.2), setup);
    return std::make_unique<SplatModel>(field, setup);
  }
  static std::unique_ptr<SplatModel> open(const std::filesystem::path& snapshot,
                                          std::shared_ptr<const Scene> scene) {
    return std::make_unique<SplatModel>(snapshot, SplatSetup{.scene = std::move(scene)});
  }
  static Framing demo_framing() {
    static const Framing framing = load_scene(demo_dir(), {.downscale = 8}).framing;
    return framing;
  }
};

/// Starts from sparse points, which unlike seeds have seen no photo before the first step.
struct UntaughtSplats : SplatEngine {
  static std::unique_ptr<SplatModel> make(const std::shared_ptr<const Scene>& scene) {
    Scene dotted = *scene;
    for (const Splat& splat : ball_in(Scene{.framing = demo_framing()}, 0.2).splats) {
      dotted.points.push_back(splat.shape.position.as<double>());
    }
    struct Blank : SplatModel {
      using SplatModel::SplatModel;
      const TrainingRecord& training_record() const override { return nothing; }
      TrainingRecord nothing;
    } field(random_splats(1, 1), {});
    return std::make_unique<SplatModel>(field,
                                        SplatSetup{.scene = std::make_shared<Scene>(dotted),
                                                   .settings = {.start = SplatStart::kPoints}});
  }
};

class SplatSeeding : public EngineContract<SplatEngine> {
 protected:
  /// The demo's cameras, with photos of one colour.
  std::shared_ptr<Scene> painted(std::array<std::uint8_t, 4> color) const {
    auto copy = std::make_shared<Scene>(*scene);
    for (Frame& each : copy->frames) {
      each.photo.format = {};
      each.photo.bytes.resize(std::size_t{4} * each.photo.width * each.photo.height);
      for (std::size_t i = 0; i < each.photo.bytes.size(); ++i) each.photo.bytes[i] = color[i % 4];
    }
    return copy;
  }

  double psnr_of(SplatModel& model) const {
    const View view{frame.image, frame.camera, &frame.photo};
    return evaluate(model, {&view, 1}, {}).mean.psnr;
  }

  double from_middle(const Splat& splat) const {
    return length(scene->framing.to_model(splat.shape.position.as<double>()) - 0.5);
  }
};

TEST_F(SplatSeeding, SeedsLieOnTheSurfaceOrOnAFarShell) {
  const SplatSetup setup{.scene = painted({255, 128, 0, 255}), .settings = {.max_splats = 4000}};
  SplatModel field(ball_in(*scene, 0.3), setup);
  field.set_crop(CropBox{.center = {100, 100, 100}});
  SplatModel model(field, setup);
  EXPECT_TRUE(field.crop() && model.crop());
  EXPECT_TRUE(model.cloud().splats.empty());
  model.set_crop({});
  int on_ball = 0, on_shell = 0;
  for (const Splat& splat : model.cloud().splats) {
    on_ball += std::abs(from_middle(splat) - 0.3) < 0.12 ? 1 : 0;
    on_shell += from_middle(splat) > 2 ? 1 : 0;
    ASSERT_LT(length(base_color_of(splat.colors.harmonics[0]) - Vec3{1, 0.5F, 0}), 0.01);
  }
  EXPECT_NEAR(model.count(), 4000 * kSeedShare, 150);
  EXPECT_GT(std::min(on_ball, on_shell), 100);
  EXPECT_GT(on_ball + on_shell, 0.97 * model.count());
}

TEST_F(SplatSeeding, TheFieldsCorrectionsToCamerasLastIntoFiles) {
  struct Corrected : SplatModel {
    using SplatModel::SplatModel;
    Camera refined(const Camera& given) const override {
      Camera camera = given;
      camera.intrinsics.fx *= 1.01F;
      camera.pose = {turn_about({0, 0, 1}, 0.01) * given.pose.rotation, given.pose.position + 0.02};
      return camera;
    }
  } field(ball_in(*scene, 0.3), {});
  SplatModel model(field, {.scene = scene, .settings = {.max_splats = 500}});
  model.save(dir / "a.spz");
  model.save_snapshot(dir / "a.hlight");
  for (const auto& [name, given] :
       {std::pair{"a.spz", frame.camera}, {"a.hlight", scene->frames[1].camera}}) {
    const Camera found = SplatModel(dir / name, {}).refined(given), wanted = field.refined(given);
    EXPECT_LT(length(found.pose.position - wanted.pose.position), 1e-6);
    EXPECT_LT(length(found.pose.rotation.x - wanted.pose.rotation.x), 1e-6);
    EXPECT_NEAR(found.intrinsics.fx, wanted.intrinsics.fx, 1e-3);
  }
}

TEST_F(SplatSeeding, MaskedPixelsGetNoSeeds) {
  const SplatSetup setup{.scene = painted({255, 0, 255, 0})};
  SplatModel field(ball_in(*scene, 0.3), setup);
  EXPECT_TRUE(fails_with("no surface", [&] { SplatModel(field, setup); }));
}

TEST_F(SplatSeeding, DetailCallsForMoreSplatsAndEmptyPixelsForNone) {
  const auto splats_for = [&](const Scene& photos) {
    const Lesson lesson{frame.camera, &photos.frames.front().photo};
    return splats_for_detail({&lesson, 1});
  };
  const double plain = splats_for(*painted({90, 90, 90, 255}));
  EXPECT_GT(plain, 0);
  EXPECT_GT(splats_for(*scene), 2 * plain);
  EXPECT_EQ(splats_for(*painted({0, 0, 0, 0})), 0);
}

TEST_F(SplatSeeding, ABudgetOfTimeEndsBeforeAPlaceIsOverfitted) {
  const auto progress_after_a_step = [&](std::array<std::uint8_t, 4> color, Budget budget) {
    SplatModel model(ball_in(*scene, 0.3), {.scene = painted(color)});
    model.set_budget(budget);
    model.train(0);
    return model.stats().progress;
  };
  const auto photos = std::ranges::count(scene->frames, Split::kTrain, &Frame::split);
  constexpr double kForever = 1e12;
  EXPECT_DOUBLE_EQ(progress_after_a_step({90, 90, 90, 255}, {.seconds = kForever}),
                   1.0 / useful_steps(photos));
  EXPECT_DOUBLE_EQ(progress_after_a_step({90, 90, 90, 255}, {100'000, kForever}), 1e-5);
  EXPECT_LT(progress_after_a_step({0, 0, 0, 0}, {.seconds = kForever}), 1e-6);
}

TEST_F(SplatSeeding, GrowsWithinItsLimitAndImproves) {
  const auto model = SplatEngine::make(scene);
  const double before = psnr_of(*model);
  const int seeds = model->count();
  train_for(*model, 400);
  EXPECT_GT(psnr_of(*model), before + 4);
  EXPECT_GT(model->count(), seeds);
  EXPECT_LE(model->count(), 2000);
  EXPECT_EQ(model->cloud().degree, 3);
  model->set_max_splats(500);
  train_for(*model, 2);
  EXPECT_EQ(model->count(), 500);
}

TEST_F(SplatSeeding, ThinningSparesTheCropBoxUnlessThereArePhotosToFit) {
  const auto shown_of = [&](int count, const SplatSetup& setup) {
    SplatModel model(random_splats(2000, 5), setup);
    model.set_crop(CropBox{.center = {5, 0, 0}, .size = {10, 10, 10}});
    model.set_max_splats(count);
    EXPECT_EQ(model.count(), count);
    return model.cloud().splats.size();
  };
  EXPECT_EQ(shown_of(200, {}), 200);
  EXPECT_EQ(shown_of(1900, {}), shown_of(2000, {}));
  EXPECT_LT(shown_of(200, {.scene = scene}), 150);
}

TEST_F(SplatSeeding, AFewFurtherStepsOnlyPolishFittedSplats) {
  const auto change_in_size = [&](SplatModel& model) {
    const std::vector<Splat> old = model.cloud().splats;
    train_for(model, 5);
    const std::vector<Splat> now = model.cloud().splats;
    float change = 0;
    for (std::size_t i = 0; i < old.size(); ++i) {
      change += length(now.at(i).shape.log_scale - old[i].shape.log_scale) / std::ssize(old);
    }
    return change;
  };
  const auto expect_polish = [&](SplatModel& model) {
    const double before = psnr_of(model);
    const float change = change_in_size(model);
    EXPECT_GT(change, 0);
    EXPECT_LT(change, 0.04);
    EXPECT_GT(psnr_of(model), before - 0.2);
  };
  const auto model = SplatEngine::make(scene);
  train_for(*model, 100);
  model->save(dir / "a.ply");
  expect_polish(*model);
  expect_polish(*SplatEngine::open(dir / "a.ply", scene));

  // A .splat file tells no steps, like those of other programs. Later files remember that.
  model->save(dir / "a.splat", SplatFrame::kDataset);
  const auto imported = SplatEngine::open(dir / "a.splat", scene);
  imported->save(dir / "b.ply");
  expect_polish(*imported);
  expect_polish(*SplatEngine::open(dir / "b.ply", scene));

  imported->set_max_splats(imported->count() / 10);
  EXPECT_GT(change_in_size(*imported), 0.08);
}

TEST_F(SplatSeeding, RefusesBadSettingsAndSplats) {
  SplatCloud cloud = random_splats(3, 1);
  EXPECT_TRUE(fails_with("degree", [&] { SplatModel(cloud, {.settings = {.degree = 4}}); }));
  EXPECT_TRUE(fails_with("no sparse points", [&] {
    SplatModel field(cloud, {});
    SplatModel(field, {.scene = scene, .settings = {.start = SplatStart::kPoints}});
  }));
  cloud.degree = 2;
  EXPECT_TRUE(fails_with("above degree 2", [&] { SplatModel(cloud, {}); }));
  cloud.splats[0].shape.position.x = NAN;
  EXPECT_TRUE(fails_with("splat 0", [&] { SplatModel(cloud, {}); }));
}

TEST(SplatRender, ALensBlursAllButThePlaneOfFocus) {
  const Camera camera = camera_on_cube(40, 30);
  const Vec3 point = RayCamera::from(camera, {}).ray_through({19.5F, 15.5F}).at(3);
  SplatModel model(SplatCloud{{{{.position = point, .log_scale = Vec3{} - 4}}}}, {});
  const auto peak = [&](float focus) {
    const RenderOptions options{.samples_per_pixel = 8, .aperture = 0.3F, .focus_distance = focus};
    return model.render(camera, options).pixels[15 * 40 + 19].alpha;
  };
  EXPECT_NEAR(peak(3), 0.5, 0.01);
  EXPECT_LT(peak(1.5F), 0.1);
  EXPECT_EQ(model.render(camera, {.mode = RenderMode::kDepth}).pixels[0].alpha, 0);
  EXPECT_TRUE(
      fails_with("render mode", [&] { model.render(camera, {.mode = RenderMode::kSlice}); }));
}

TEST(DensityControl, KeepsEveryUsefulSplatOnceAndNoOther) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    Random random(seed, 0);
    std::vector<float> urges(1 + random.below(40));
    for (float& urge : urges) urge = random.uniform() - 0.4F;
    urges[0] = 0;
    const auto wanted = static_cast<int>(random.below(50));
    std::vector<int> useful, parents;
    for (int i = 0; i < std::ssize(urges); ++i) {
      if (urges[i] >= 0) useful.push_back(i);
    }
    const std::vector<Origin> plan = plan_regrowth(urges, wanted);
    const auto kept = static_cast<int>(useful.size());
    EXPECT_EQ(plan.size(), std::clamp(wanted, kept, kept + kept / 2));
    int sides = 0;
    for (const Origin origin : plan) {
      if (origin.side() <= 0) parents.push_back(origin.parent());
      EXPECT_EQ(origin.parent(), parents.back());
      sides += origin.side();
    }
    EXPECT_EQ(sides, 0);
    EXPECT_EQ(parents, useful) << seed;
  }
}

}  // namespace

INSTANTIATE_TYPED_TEST_SUITE_P(Splats, RenderableContract, SplatEngine);
INSTANTIATE_TYPED_TEST_SUITE_P(Splats, TrainableContract, UntaughtSplats);

}  // namespace hashlight::testing
