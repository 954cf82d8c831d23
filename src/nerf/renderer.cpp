#include "nerf/renderer.h"

#include <algorithm>

#include "camera/checks.h"
#include "core/fail.h"
#include "hashlight/renderable.h"
#include "image/each_pixel.h"
#include "nerf/schedule.h"

namespace hashlight {
namespace {

/// A pixel wider on each side, so that every pixel of the original has four neighbours.
FramePlan with_border(FramePlan plan) {
  Intrinsics& picture = plan.camera.intrinsics;
  picture.width += 2;
  picture.height += 2;
  picture.cx += 1;
  picture.cy += 1;
  return plan;
}

/// The surface's direction at `here`, towards `after`. The nearer neighbour counts for more, so
/// one across an edge counts for almost nothing.
Vec3 tangent(const Rgba& before, const Rgba& here, const Rgba& after) {
  const auto pull = [&](const Rgba& neighbor) {
    const Vec3 way = neighbor.rgb - here.rgb;
    return neighbor.alpha > 0 ? way / (dot(way, way) + 1e-16F) : Vec3{};
  };
  return pull(after) - pull(before);
}

}  // namespace

FramePlan Renderer::plan(const Camera& camera, RenderOptions options) const {
  check_camera(camera, kMaxPictureSide);
  if (options.samples_per_pixel < 1 || !(options.step_scale > 0) || !(options.focus_distance > 0)) {
    fail("cannot render: the samples a pixel, step scale and focus distance must be positive");
  }
  if (!std::isfinite(options.step_scale + options.focus_distance + options.aperture +
                     options.exposure + options.min_transmittance)) {
    fail("cannot render: one of the render options is not finite; correct it");
  }
  const Framing& framing = info_.framing;
  const MarchingConfig& marching = info_.config.marching;
  // Training never looked behind the model's own cut-off.
  options.min_transmittance = std::max(options.min_transmittance, marching.min_transmittance);
  options.aperture *= static_cast<float>(framing.scale);
  options.focus_distance *= static_cast<float>(framing.scale);
  const RayCamera placed = RayCamera::from(camera, framing);
  const bool sky = marching.sky && options.sky && !info_.crop;
  const float step_scale = step_scale_at(info_.config, info_.step) * options.step_scale;
  const Vec3 log_gain = info_.log_gains.at(placed.position, -placed.rotation.z);
  return {placed, options, Stepper::of(step_scale, framing.extent, sky),
          info_.crop ? RayBox::from(*info_.crop, framing) : RayBox{},
          each(log_gain, [](float log) { return std::exp(log); })};
}

Picture Renderer::colors(const FramePlan& plan) {
  backend_.render(plan);
  return backend_.read_frame();
}

Picture Renderer::measures(FramePlan plan) {
  plan.measures = true;
  plan.stepper.sky = false;
  plan.options.samples_per_pixel = 1;
  return colors(plan);
}

Picture Renderer::surface_hits(FramePlan plan) {
  plan.options.min_transmittance = plan.surface_transmittance;
  Picture hits = measures(plan);
  each_pixel(hits, [&](Vec2 pixel, std::size_t i) {
    const float distance = RayMeasures::unpack(hits.pixels[i]).distance;
    const Vec3 point = distance > 0 ? plan.camera.ray_in_camera(pixel).at(distance) : Vec3{};
    hits.pixels[i] = {point, depth_of(plan.camera.intrinsics.lens, point)};
  });
  return hits;
}

DepthMap Renderer::depths(const FramePlan& plan) {
  const Picture hits = surface_hits(plan);
  DepthMap map{hits.width, hits.height, std::vector<float>(hits.pixels.size())};
  const auto scale = static_cast<float>(info_.framing.scale);
  each_pixel(map,
             [&](Vec2 /*pixel*/, std::size_t i) { map.depths[i] = hits.pixels[i].alpha / scale; });
  return map;
}

SurfaceMap Renderer::surface(const FramePlan& plan) {
  const Picture hits = surface_hits(with_border(plan));
  SurfaceMap map{hits.width - 2, hits.height - 2};
  const std::size_t count = std::size_t{1} * map.width * map.height;
  map.depths.resize(count);
  map.points.resize(count);
  map.normals.resize(count);
  const Framing& framing = info_.framing;
  const Mat3 to_dataset = transpose(framing.rotation).as<float>();
  each_pixel(map, [&](Vec2 pixel, std::size_t i) {
    const Rgba* const hit = &hits.pixels[i + 2 * (i / map.width) + hits.width + 1];
    if (!(hit->alpha > 0)) return;
    const Vec3 back = normalize(ray_start(plan.camera.intrinsics, pixel) - hit->rgb);
    Vec3 normal =
        cross(tangent(hit[hits.width], *hit, hit[-hits.width]), tangent(hit[1], *hit, hit[-1]));
    if (!(dot(normal, back) > 0)) normal = back;
    const Ray placed = plan.camera.to_model({hit->rgb, normal}, pixel, 0.5F);
    map.depths[i] = hit->alpha / static_cast<float>(framing.scale);
    map.points[i] = framing.to_dataset(placed.origin.as<double>());
    map.normals[i] = to_dataset * placed.direction;
  });
  return map;
}

}  // namespace hashlight
