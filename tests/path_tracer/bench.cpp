// usage: path_tracer_bench [HEIGHT [SAMPLES]]
// Times each operation on a knot of 262,144 triangles, over a floor and under a sunny sky.
#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "core/stopwatch.h"
#include "path_tracer/scenes.h"

namespace {

using namespace hashlight;
using namespace hashlight::testing;

Vec3 knot_axis(float turns) {
  const float angle = 2 * kPi * turns, radius = 1 + 0.4F * std::cos(5 * angle);
  return {radius * std::cos(2 * angle), radius * std::sin(2 * angle),
          0.7F + 0.4F * std::sin(5 * angle)};
}

Vec3 knot_normal(float u, float v) {
  const Vec3 along = normalize(knot_axis(u + 1e-3F) - knot_axis(u - 1e-3F));
  const Vec3 side = normalize(cross(along, {0, 0, 1}));
  return side * std::cos(2 * kPi * v) + cross(along, side) * std::sin(2 * kPi * v);
}

MeshScene knot_scene() {
  MeshScene scene;
  const TextureUse paint = add_texture(scene, noise_image(1024, 1024, 1, 0.2F, 0.9F));
  const Material glossy{
      .type = MaterialType::kMetallicRoughness, .albedo_texture = paint, .roughness = 0.4F};
  add_sheet(scene, glossy, 1024, 128,
            [](float u, float v) { return knot_axis(u) + knot_normal(u, v) * 0.25F; });
  std::ranges::transform(scene.uvs, scene.normals.begin(),
                         [](Vec2 uv) { return knot_normal(uv.x, uv.y); });
  add_floor(scene, {.albedo = {0.6F, 0.6F, 0.6F}}, 10);
  return scene;
}

/// Prints the best of three runs: the device's time for the rays, and that of the whole call.
void report(const char* name, const PathTracer& tracer, const std::function<void()>& operation) {
  double whole = 1e9, tracing = 1e9;
  for (int run = 0; run < 3; ++run) {
    const Stopwatch clock;
    operation();
    whole = std::min(whole, clock.seconds());
    tracing = std::min(tracing, tracer.last_stats().seconds);
  }
  const double millions = static_cast<double>(tracer.last_stats().samples) / 1e6;
  fmt::print("{:9}{:9.2f} ms,{:8.1f} M rays,{:8.1f} M rays/s;{:9.2f} ms with the host's part\n",
             name, 1e3 * tracing, millions, millions / tracing, 1e3 * whole);
}

}  // namespace

int main(int count, char** arguments) {
  const int height = count > 1 ? std::stoi(arguments[1]) : 1080, width = height * 16 / 9;
  const TraceOptions options{.samples_per_pixel = count > 2 ? std::stoi(arguments[2]) : 16};
  const MeshScene scene = knot_scene();
  PathTracer tracer(scene);
  LinearImage sky = noise_image(1024, 512, 2, 0.3F, 0.5F);
  sky.texels[1024 * 120 + 700].rgb = {1e5F, 9e4F, 8e4F};
  tracer.set_environment(sky);
  Camera camera = looking_at({0, 0, 0.5}, {0, -3.5, 3}, height, 1.3F);
  camera.intrinsics.width = width;
  camera.intrinsics.cx = static_cast<float>(width) / 2;
  const LinearImage gradient = LinearImage::filled(width, height, {1, 1, 1});

  fmt::print("{}; {} faces, {}x{}, {} samples, {} bounces\n", tracer.device().name,
             scene.faces.size(), width, height, options.samples_per_pixel, options.bounces);
  report("forward", tracer, [&] { tracer.forward(camera, options); });
  report("backward", tracer, [&] { tracer.backward(camera, gradient, options); });
  report("geometry", tracer, [&] { tracer.geometry(camera, gradient, options); });
  const Stopwatch clock;
  for (int run = 0; run < 20; ++run) tracer.move_vertices(scene.positions);
  fmt::print("refit    {:9.2f} ms\n", 1e3 * clock.seconds() / 20);
}
