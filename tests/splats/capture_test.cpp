// Splats learn a painted globe from each kind of capture. Its photos are traced ray by ray, so they
// owe nothing to the splats' own projection.
#include "splats/random_splats.h"
#include "splats/trainer.h"
#include "support/engine_contract.h"

namespace hashlight::testing {
namespace {

constexpr int kGlobeSide = 32;

Camera globe_camera(int number, Lens lens = {}, float zoom = 1) {
  const double angle = 2.4 * number;
  const Vec3d back = normalize(Vec3d{std::cos(angle), std::sin(angle), 0.7 * std::sin(number)});
  constexpr float kMiddle = kGlobeSide / 2.0F;
  const float focal = zoom * kGlobeSide;
  return {{kGlobeSide, kGlobeSide, focal, focal, kMiddle, kMiddle, lens},
          {rotation_with_z(back, {0, 0, 1}), back * (1.4 + zoom)}};
}

Frame globe_frame(const Camera& camera, float gain = 1) {
  Frame frame{.camera = camera,
              .photo = {.width = kGlobeSide, .height = kGlobeSide, .has_alpha = true}};
  const RayCamera rays = RayCamera::from(camera, {});
  for (int y = 0; y < kGlobeSide; ++y) {
    for (int x = 0; x < kGlobeSide; ++x) {
      const Ray ray = rays.ray_through({x + 0.5F, y + 0.5F});
      const float along = -dot(ray.origin, ray.direction);
      const float inside = 1 - dot(ray.at(along), ray.at(along));
      const auto paint = [](float place) { return 0.4F + 0.3F * std::sin(5 * place); };
      const Vec3 color = inside > 0 ? each(ray.at(along - std::sqrt(inside)), paint) : Vec3{};
      for (const float value : {color.x, color.y, color.z}) {
        frame.photo.bytes.push_back(static_cast<std::uint8_t>(255 * gain * value + 0.5F));
      }
      frame.photo.bytes.push_back(inside > 0 ? 255 : 0);
    }
  }
  return frame;
}

/// Stands in for a field that has found the globe's shape, and perhaps the cameras' true poses.
struct GlobeField : SplatModel {
  static SplatCloud grey_shell() {
    SplatCloud shell = random_splats(3000, 7, 0.03F, 0);
    for (Splat& splat : shell.splats) {
      splat = {{.position = normalize(splat.shape.position) * 0.95F,
                .opacity_logit = 3,
                .log_scale = Vec3{} - 3}};
    }
    return shell;
  }

  GlobeField() : SplatModel(grey_shell(), {}) {}
  Camera refined(const Camera& given) const override { return correct(given); }

  std::function<Camera(const Camera&)> correct = std::identity{};
};

class SplatCapture : public ::testing::Test {
 protected:
  /// Trains on what `photograph` gives for each number.
  template <typename Photograph>
  void learn(const Photograph& photograph) {
    const auto scene = std::make_shared<Scene>();
    for (int i = 0; i < 20; ++i) scene->frames.push_back(photograph(i));
    model.emplace(field, SplatSetup{.scene = scene, .settings = {.max_splats = 1500}});
    train_for(*model, 400);
  }

  /// Of a new view that the globe fills.
  double psnr() {
    Camera camera = globe_camera(40);
    camera.intrinsics.fx = camera.intrinsics.fy = 2 * kGlobeSide;
    const Frame frame = globe_frame(camera);
    const View view{"", camera, &frame.photo};
    return evaluate(*model, {&view, 1}, {}).mean.psnr;
  }

  GlobeField field;
  std::optional<SplatModel> model;
};

TEST_F(SplatCapture, TheFieldsViewsTeachWhatThePhotosDoNotShow) {
  learn([](int i) { return globe_frame(globe_camera(i)); });
  SplatModel teacher(model->cloud(), {});
  // These photos are masked all over, so they give only their cameras.
  Photo masked = globe_frame(globe_camera(0)).photo;
  for (std::size_t i = 0; i < masked.bytes.size(); ++i) masked.bytes[i] = i % 2 == 0 ? 255 : 0;
  std::vector<splats::Lesson> lessons(20);
  for (int i = 0; i < 20; ++i) lessons[i] = {globe_camera(i), &masked};
  const std::vector<splats::FieldView> views = splats::views_between(teacher, lessons, 100, 1);
  EXPECT_EQ(views.back().photo.width, kGlobeSide / 2);

  const auto backend = splats::make_cpu_backend();
  backend->load(GlobeField::grey_shell().splats);
  splats::SplatTrainer trainer(*backend, lessons, views, {.max_splats = 3000}, 0.1F, 0, 1, 0);
  constexpr int kSteps = 300;
  for (int step = 0; step < kSteps; ++step) trainer.step(1.0F * step / kSteps);
  model.emplace(SplatCloud{backend->splats(), trainer.degree()}, SplatSetup{});
  EXPECT_GT(psnr(), 22);
}

TEST_F(SplatCapture, ThroughAFisheye) {
  learn([](int i) { return globe_frame(globe_camera(i, {LensModel::kFisheye, 0.3F}, 0.4F)); });
  EXPECT_GT(psnr(), 28);
}

TEST_F(SplatCapture, WithMasksThatHideMostOfEachPhoto) {
  learn([](int i) {
    Frame frame = globe_frame(globe_camera(i));
    for (int pixel = 0; pixel < kGlobeSide * kGlobeSide; ++pixel) {
      if ((pixel % kGlobeSide / 6 + i) % 3 == 0) continue;
      std::ranges::copy(std::array{255, 0, 255, 0}, &frame.photo.bytes[4 * pixel]);
    }
    return frame;
  });
  EXPECT_GT(psnr(), 28);
}

TEST_F(SplatCapture, ABlackObjectIsOpaqueAndItsSurroundingsAreEmpty) {
  learn([](int i) { return globe_frame(globe_camera(i), 0); });
  const Frame frame = globe_frame(globe_camera(40), 0);
  const Picture picture = model->render(frame.camera);
  float error = 0;
  for (int i = 0; i < kGlobeSide * kGlobeSide; ++i) {
    error += std::abs(picture.pixels[i].alpha - frame.photo.bytes[4 * i + 3] / 255.0F);
  }
  EXPECT_LT(error / (kGlobeSide * kGlobeSide), 0.05);
}

TEST_F(SplatCapture, FromThePosesThatTheFieldRefined) {
  const auto rolled = [](Camera camera, double sign) {
    Mat3d& rotation = camera.pose.rotation;
    rotation = turn_about(rotation.z, sign * 0.4) * rotation;
    return camera;
  };
  field.correct = [&](const Camera& given) { return rolled(given, -1); };
  learn([&](int i) {
    Frame frame = globe_frame(globe_camera(i));
    frame.camera = rolled(frame.camera, 1);
    return frame;
  });
  EXPECT_GT(psnr(), 28);
}

TEST_F(SplatCapture, WithAnotherExposureInEachPhoto) {
  learn([](int i) { return globe_frame(globe_camera(i), i % 2 == 0 ? 1.25F : 0.8F); });
  EXPECT_GT(psnr(), 28);
}

}  // namespace
}  // namespace hashlight::testing
