#include "splats/renderer.h"

#include "camera/checks.h"
#include "core/fail.h"
#include "image/each_pixel.h"
#include "render/false_color.h"
#include "splats/surface.h"

namespace hashlight::splats {
namespace {

void check_render(const Camera& camera, const RenderOptions& options) {
  check_camera(camera, kMaxPictureSide);
  if (options.samples_per_pixel < 1 || !(options.focus_distance > 0)) {
    fail("cannot render: the samples a pixel and the focus distance must be positive");
  }
  if (!std::isfinite(options.focus_distance + options.aperture + options.exposure +
                     options.min_transmittance)) {
    fail("cannot render: one of the render options is not finite; correct it");
  }
}

/// The camera at a point of its lens, in polar form on the unit disc. What lies on the plane of
/// focus keeps its pixel.
Camera on_lens(Camera camera, const RenderOptions& options, float radius, float turns) {
  const Vec3 offset =
      Vec3{std::cos(2 * kPi * turns), std::sin(2 * kPi * turns), 0} * (radius * options.aperture);
  const Vec3d shift = camera.pose.rotation * offset.as<double>();
  camera.pose.position += shift;
  if (camera.motion) camera.motion->end.position += shift;
  camera.intrinsics.cx += camera.intrinsics.fx * offset.x / options.focus_distance;
  camera.intrinsics.cy -= camera.intrinsics.fy * offset.y / options.focus_distance;
  return camera;
}

}  // namespace

std::int64_t SplatRenderer::draw(const Camera& camera, const RenderOptions& options,
                                 float instant) {
  check_render(camera, options);
  SplatView view = SplatView::of(camera, description_.near(), degree_, instant);
  view.min_transmittance = options.min_transmittance;
  if (description_.crop) view.crop = RayBox::from(*description_.crop, Framing{});
  const std::int64_t pairs = backend_.draw(view);
  if (options.exposure != 0 || options.tone_curve != ToneCurve::kNone) {
    backend_.tone(options.exposure, options.tone_curve);
  }
  return pairs;
}

/// Splats are fitted to pixels' centres, so further samples serve only the blur of a lens or a
/// shutter.
Picture SplatRenderer::colors(const Camera& camera, const RenderOptions& options) {
  draw(camera, options);
  Picture mean = backend_.read_picture();
  const bool blurs = options.aperture > 0 || (camera.motion && camera.motion->shutter.open > 0);
  const int passes = options.samples_per_pixel;
  if (!blurs || passes == 1) return mean;
  for (int pass = 0; pass < passes; ++pass) {
    const float share = (pass + 0.5F) / passes;
    draw(on_lens(camera, options, std::sqrt(share), 0.618034F * pass), options, share);
    const Picture one = backend_.read_picture();
    const float weight = 1.0F / (pass + 1);
    each_pixel(mean, [&](Vec2 /*pixel*/, std::size_t i) {
      Rgba& sum = mean.pixels[i];
      sum = {sum.rgb + (one.pixels[i].rgb - sum.rgb) * weight,
             mix(sum.alpha, one.pixels[i].alpha, weight)};
    });
  }
  return mean;
}

Picture SplatRenderer::picture(const Camera& camera, const RenderOptions& options) {
  switch (options.mode) {
    case RenderMode::kColor:
      return colors(camera, options);
    case RenderMode::kOpacity: {
      Picture picture = colors(camera, options);
      for (Rgba& pixel : picture.pixels) pixel = {Vec3{} + pixel.alpha, 1};
      return picture;
    }
    case RenderMode::kDepth:
    case RenderMode::kNormals:
    case RenderMode::kPositions:
      return false_colors(surface_of(depths(camera), camera), options.mode, camera,
                          description_.framing);
    default:
      fail(
          "only a field has this render mode; splats show color, depth, normals, positions and "
          "opacity");
  }
}

DepthMap SplatRenderer::depths(const Camera& camera) {
  draw(camera, {.min_transmittance = 0.5F});
  return backend_.read_depths();
}

}  // namespace hashlight::splats
