// The CPU backend's pictures against the model written out plainly, and its gradients against
// finite differences.
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "splats/cpu/loss.h"
#include "splats/cpu/raster.h"
#include "splats/random_splats.h"

namespace hashlight::testing {
namespace {

using namespace splats;

Picture drawn_by(CpuRaster& raster, const SplatView& view, const std::vector<Splat>& all) {
  Picture picture;
  raster.project(view, all);
  raster.sort();
  raster.blend(picture);
  return picture;
}

/// One splat as the paper projects it, with matrices and in a frame with y down and z forward.
struct PaperSplat {
  double depth, x, y, xx, xy, yy, opacity;
  Vec3 color;

  PaperSplat(const Splat& splat, const Camera& camera) {
    const Intrinsics& k = camera.intrinsics;
    const Mat3d w = Mat3d{{1, 0, 0}, {0, -1, 0}, {0, 0, -1}} * transpose(camera.pose.rotation);
    const Vec3d offset = splat.shape.position.as<double>() - camera.pose.position;
    const Vec3d t = w * offset;
    const Vec3d s = scale_of(splat.shape).as<double>();
    const Mat3d j{{k.fx / t.z, 0, 0},
                  {0, k.fy / t.z, 0},
                  {-k.fx * t.x / (t.z * t.z), -k.fy * t.y / (t.z * t.z), 0}};
    const Mat3d m =
        j * w *
        rotation_of_quaternion(splat.shape.rotation.w, splat.shape.rotation.xyz.as<double>()) *
        Mat3d{{s.x, 0, 0}, {0, s.y, 0}, {0, 0, s.z}};
    const Mat3d covariance = m * transpose(m);
    depth = t.z;
    x = k.fx * t.x / t.z + k.cx;
    y = k.fy * t.y / t.z + k.cy;
    xx = covariance.x.x + 0.3;
    xy = covariance.x.y;
    yy = covariance.y.y + 0.3;
    opacity = 1 / (1 + std::exp(-splat.shape.opacity_logit));
    color = color_along(splat.colors, normalize(offset).as<float>(), 3);
  }

  double alpha(double pixel_x, double pixel_y) const {
    const double dx = pixel_x - x, dy = pixel_y - y;
    const double power = (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy);
    return std::min(0.99, opacity * std::exp(-power / 2));
  }
};

TEST(SplatPicture, IsThatOfTheOriginalModel) {
  const Camera camera = camera_on_cube(75, 61, {}, {2, -4, 1.5});
  const SplatCloud cloud = random_splats(300, 1);
  CpuRaster raster;
  const Picture picture = drawn_by(raster, SplatView::of(camera, 0.2F, 3), cloud.splats);

  std::vector<PaperSplat> sorted;
  for (const Splat& splat : cloud.splats) sorted.emplace_back(splat, camera);
  std::ranges::sort(sorted, {}, &PaperSplat::depth);
  double total = 0, covered = 0;
  for (int i = 0; i < 75 * 61; ++i) {
    Vec3d color;
    double light = 1;
    const int row = i / 75;
    for (const PaperSplat& splat : sorted) {
      const double alpha = splat.alpha(i % 75 + 0.5, row + 0.5);
      if (alpha < 1.0 / 255) continue;
      if (light * (1 - alpha) < 1e-4) break;
      color += splat.color.as<double>() * (light * alpha);
      light *= 1 - alpha;
    }
    const double error = length(picture.pixels[i].rgb.as<double>() - color);
    EXPECT_LT(error, 0.01);  // A splat may be just either side of the least alpha.
    total += error;
    covered += 1 - light;
  }
  EXPECT_LT(total / (75 * 61), 1e-5);
  EXPECT_GT(covered, 1000);
}

TEST(SplatPicture, ASplatLiesOnTheRayOfItsPixelThroughEveryLens) {
  for (const Lens lens :
       {Lens{LensModel::kOpenCv, -0.2F, 0.05F, 0, 0.01F}, Lens{LensModel::kFisheye, 0.05F},
        Lens{LensModel::kPanorama}, Lens{LensModel::kEqualArea}, Lens{LensModel::kOrthographic}}) {
    const Camera camera = camera_on_cube(40, 30, lens);
    Splat splat{{.position = RayCamera::from(camera, {}).ray_through({35.5F, 4.5F}).at(3),
                 .log_scale = Vec3{} - 4}};
    CpuRaster raster;
    const Picture picture = drawn_by(raster, SplatView::of(camera, 0.2F, 0), {splat});
    EXPECT_NEAR(picture.pixels[4 * 40 + 35].alpha, 0.5, 1e-3) << static_cast<int>(lens.model);
  }
}

/// The loss as its definition has it, in doubles.
double plain_loss(const Picture& picture, const Target& target) {
  const auto ssim_at = [&](int x, int y, int channel) {
    double a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (int v = std::max(y - 5, 0); v < std::min(y + 6, picture.height); ++v) {
      for (int u = std::max(x - 5, 0); u < std::min(x + 6, picture.width); ++u) {
        const double weight = std::exp(-((u - x) * (u - x) + (v - y) * (v - y)) / 4.5) / 14.1311;
        const Comparison at = target.compare(picture.pixels.data(), v * picture.width + u, channel);
        a += weight * at.drawn;
        b += weight * at.wanted;
        aa += weight * at.drawn * at.drawn;
        bb += weight * at.wanted * at.wanted;
        ab += weight * at.drawn * at.wanted;
      }
    }
    return (2 * a * b + 1e-4) * (2 * (ab - a * b) + 9e-4) /
           ((a * a + b * b + 1e-4) * (aa - a * a + bb - b * b + 9e-4));
  };
  double sum = 0;
  for (int i = 0; i < 3 * std::ssize(picture.pixels); ++i) {
    const int pixel = i / 3;
    const Comparison at = target.compare(picture.pixels.data(), pixel, i % 3);
    sum += (1 - target.ssim_share) * std::abs(at.drawn - at.wanted) -
           target.ssim_share * ssim_at(pixel % picture.width, pixel / picture.width, i % 3);
  }
  return sum / 3;
}

TEST(SplatGradient, OfTheLossAgreesWithFiniteDifferences) {
  const Photo photo = striped_photo(17, 14);
  const Target target = target_of(photo, 0.6F);
  Picture picture{17, 14};
  for (int i = 0; i < 17 * 14; ++i) picture.pixels.push_back({Random(2, i).uniform3(), 0.8F});
  CpuLoss loss;
  loss.compare(picture, target);
  for (int i = 0; i < 17 * 14; i += 11) {
    constexpr float kNudge = 1e-3F;
    Picture up = picture, down = picture;
    up.pixels[i].rgb.y += kNudge;
    down.pixels[i].rgb.y -= kNudge;
    const double expected = (plain_loss(up, target) - plain_loss(down, target)) / (2 * kNudge);
    EXPECT_NEAR(loss.gradient()[i].y * target.gain.y, expected, 1e-3) << i;
  }
}

/// Compares the gradient of a weighted sum of the pixels, parameter by parameter. The splats reach
/// across the whole picture, since the edge where alpha drops to zero has no derivative.
void expect_gradients(Lens lens, double position_tolerance) {
  const Camera camera = camera_on_cube(20, 12, lens);
  const SplatView view = SplatView::of(camera, 0.2F, 3);
  std::vector<Splat> all = random_splats(5, 3).splats;
  for (Splat& splat : all) {
    splat.shape.log_scale = (splat.shape.log_scale + 2.2F) * 0.4F + 0.6F;
    splat.shape.opacity_logit /= 3;
  }
  all[0].shape.position = view.position + view.rotation * Vec3{1.7F, 0.2F, -2.5F};  // Off the side.
  const Photo photo = striped_photo(20, 12);
  const Target target = target_of(photo, 0);
  std::vector<Vec3> weights;
  for (int i = 0; i < view.pixels(); ++i) weights.push_back(Random(4, i).uniform3() - 0.4F);

  CpuRaster raster, other;
  std::vector<FootprintGradient> footprints(all.size());
  raster.backward(target, drawn_by(raster, view, all), weights, footprints);
  const auto expect = [&](float gradient, float& value, double tolerance = 0.01) {
    const auto sum_at = [&](float moved) {
      const float kept = std::exchange(value, moved);
      const Picture picture = drawn_by(other, view, all);
      value = kept;
      double sum = 0;
      for (int i = 0; i < view.pixels(); ++i)
        sum += dot(weights[i], target.shown(picture.pixels[i]));
      return sum;
    };
    const double expected = (sum_at(value + 0.002F) - sum_at(value - 0.002F)) / 0.004;
    EXPECT_NEAR(gradient, expected, 0.002 + tolerance * (0.1 + std::abs(expected)));
  };
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (footprints[i].weight == 0) continue;
    SplatShape& shape = all[i].shape;
    const SplatGradient d =
        project_backward(view, shape, all[i].colors, raster.footprint(i).color, footprints[i]);
    float basis[kHarmonics];
    harmonics(d.direction.x, d.direction.y, d.direction.z, basis);
    expect(d.shape.opacity_logit, shape.opacity_logit);
    expect(d.shape.rotation.w, shape.rotation.w);
    for (float Vec3::*const part : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      expect(d.shape.position.*part, shape.position.*part, position_tolerance);
      expect(d.shape.log_scale.*part, shape.log_scale.*part);
      expect(d.shape.rotation.xyz.*part, shape.rotation.xyz.*part);
      for (const int k : {0, 2, 7, 15}) {
        expect(d.color.*part * basis[k], all[i].colors.harmonics[k].*part);
      }
    }
  }
  EXPECT_GE(std::ranges::count_if(footprints, [](const auto& d) { return d.weight > 1; }), 4);
}

TEST(SplatGradient, AgreesWithFiniteDifferences) { expect_gradients({}, 0.01); }

// Such a lens's Jacobian is taken to change with the distance alone, which matters only to splats
// as large as these.
TEST(SplatGradient, NearlyAgreesThroughAFisheye) {
  expect_gradients({LensModel::kFisheye, 0.05F}, 0.5);
}

}  // namespace
}  // namespace hashlight::testing
