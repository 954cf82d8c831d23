// usage: inverse_rendering [texture|emitter|environment|medium|silhouette|shadow]
// Recovers something of a scene from one picture of it, by gradient descent through the path
// tracer. It fails unless the error falls to a tenth.
#include <hashlight/path_tracer.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <numbers>
#include <string_view>

using namespace hashlight;

namespace {

using Unknowns = std::vector<Vec3>;

struct Problem {
  PathTracer tracer;
  Unknowns truth, guess;
  /// Puts the unknowns into the scene.
  std::function<void(PathTracer&, const Unknowns&)> apply;
  /// Their gradient, from that of the pixels.
  std::function<Unknowns(PathTracer&, const LinearImage&, const TraceOptions&)> differentiate;
  float least = 0;  ///< Colours and coefficients cannot be negative.
  TraceOptions options{.samples_per_pixel = 8, .bounces = 1};
};

/// It looks down from the height 3, and sees the floor to 1 on each side.
const Camera kCamera{{16, 16, 24, 24, 8, 8, {}}, {{}, {0, 0, 3}}, {}};
const LinearImage kWhiteSky = LinearImage::filled(1, 1, {1, 1, 1});

void add_square(MeshScene& scene, const Material& material, Vec3 center, float reach) {
  const auto first = static_cast<std::uint32_t>(scene.positions.size());
  for (const Vec2 uv : {Vec2{0, 0}, Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}}) {
    scene.positions.push_back(center + Vec3{2 * uv.x - 1, 1 - 2 * uv.y, 0} * reach);
    scene.uvs.push_back(uv);
  }
  scene.faces.push_back({first, first + 1, first + 2});
  scene.faces.push_back({first, first + 2, first + 3});
  scene.face_materials.resize(scene.faces.size(), scene.materials.size());
  scene.materials.push_back(material);
}

MeshScene unit_ball(const Material& material) {
  constexpr std::uint32_t kSteps = 16;
  MeshScene scene{.materials = {material}};
  for (std::uint32_t i = 0; i < (kSteps + 1) * kSteps; ++i) {
    const std::uint32_t ring = i / kSteps, next = ring * kSteps + (i + 1) % kSteps;
    const double polar = std::numbers::pi * ring / kSteps, turn = 2 * std::numbers::pi * i / kSteps;
    const Vec3d point{std::sin(polar) * std::cos(turn), std::sin(polar) * std::sin(turn),
                      std::cos(polar)};
    scene.positions.push_back(point.as<float>());
    if (ring == kSteps) continue;
    scene.faces.push_back({i, i + kSteps, next});
    scene.faces.push_back({next, i + kSteps, next + kSteps});
  }
  scene.normals = scene.positions;
  scene.face_materials.resize(scene.faces.size());
  return scene;
}

Unknowns rainbow(int count) {
  Unknowns colors;
  for (int i = 0; i < count; ++i) {
    colors.push_back(
        Vec3d{std::sin(i), std::sin(2 * i + 1), std::sin(3 * i + 2)}.as<float>() * 0.4F + 0.5F);
  }
  return colors;
}

LinearImage image_of(const Unknowns& colors, int width) {
  LinearImage image{width, static_cast<int>(colors.size()) / width, {}};
  for (const Vec3 color : colors) image.texels.push_back({color, 1});
  return image;
}

Unknowns colors_of(const LinearImage& image) {
  Unknowns colors;
  for (const Texel& texel : image.texels) colors.push_back(texel.rgb);
  return colors;
}

Problem texture_of_a_floor() {
  MeshScene scene{.textures = {kWhiteSky}};
  add_square(scene, {.albedo_texture = {0}}, {}, 1);
  Problem problem{
      PathTracer(scene), rainbow(16), Unknowns(16),
      [](PathTracer& tracer, const Unknowns& x) { tracer.set_texture(0, image_of(x, 4)); },
      [](PathTracer& tracer, const LinearImage& pixels, const TraceOptions& options) {
        return colors_of(tracer.backward(kCamera, pixels, options).textures[0]);
      }};
  problem.tracer.set_environment(kWhiteSky);
  return problem;
}

Problem emitter_behind_the_camera() {
  MeshScene scene;
  add_square(scene, {}, {}, 2);
  add_square(scene, {}, {0.5F, 0, 3.5F}, 3);
  return {PathTracer(scene),
          {{1.2F, 0.7F, 0.3F}},
          {{}},
          [](PathTracer& tracer, const Unknowns& x) { tracer.set_material(1, {.emission = x[0]}); },
          [](PathTracer& tracer, const LinearImage& pixels, const TraceOptions& options) {
            return Unknowns{tracer.backward(kCamera, pixels, options).materials[1].emission};
          }};
}

Problem environment_in_a_metal_ball() {
  Problem problem{
      PathTracer(unit_ball({.type = MaterialType::kConductor, .roughness = 0.2F})), rainbow(8),
      Unknowns(8),
      [](PathTracer& tracer, const Unknowns& x) { tracer.set_environment(image_of(x, 4)); },
      [](PathTracer& tracer, const LinearImage& pixels, const TraceOptions& options) {
        return colors_of(tracer.backward(kCamera, pixels, options).environment);
      }};
  problem.options.show_environment = false;
  return problem;
}

/// The fog dims the sky behind it, and veils a black square.
Problem medium_under_the_sky() {
  MeshScene scene;
  add_square(scene, {.albedo = {}}, {-1, 0, -0.1F}, 1);
  Problem problem{PathTracer(scene),
                  {{0.1F, 0.3F, 0.5F}, {0.7F, 0.5F, 0.3F}},
                  {{}, {0.1F, 0.1F, 0.1F}},
                  [](PathTracer& tracer, const Unknowns& x) {
                    tracer.set_medium(Medium{x[0], x[1], {{-1, -1, 0}, {1, 1, 1}}});
                  },
                  [](PathTracer& tracer, const LinearImage& pixels, const TraceOptions& options) {
                    const SceneGradient gradient = tracer.backward(kCamera, pixels, options);
                    return Unknowns{gradient.absorption, gradient.scattering};
                  }};
  problem.tracer.set_environment(kWhiteSky);
  problem.options.bounces = 4;
  return problem;
}

/// The unknown is how far the scene's first square has moved, along the axes of `freedom`.
Problem place_of_first_square(const MeshScene& scene, Vec3 start, Vec3 freedom) {
  return {PathTracer(scene),
          {{}},
          {start},
          [rest = scene.positions](PathTracer& tracer, const Unknowns& x) {
            std::vector<Vec3> positions = rest;
            for (int i = 0; i < 4; ++i) positions[i] += x[0];
            tracer.move_vertices(positions);
          },
          [freedom](PathTracer& tracer, const LinearImage& pixels, const TraceOptions& options) {
            const std::vector<Vec3> each = tracer.geometry(kCamera, pixels, options).positions;
            return Unknowns{(each[0] + each[1] + each[2] + each[3]) * freedom};
          },
          -INFINITY};
}

Problem place_from_a_silhouette() {
  MeshScene scene;
  add_square(scene, {.albedo = {}}, {}, 0.45F);
  Problem problem = place_of_first_square(scene, {0.35F, -0.25F, 0.4F}, {1, 1, 1});
  problem.tracer.set_environment(kWhiteSky);
  return problem;
}

/// The square and the lamp are both behind the camera.
Problem place_from_a_shadow() {
  MeshScene scene;
  add_square(scene, {}, {0, 0, 3.5F}, 0.3F);
  add_square(scene, {}, {}, 1.2F);
  add_square(scene, {.emission = {1000, 1000, 1000}}, {0, 0, 12}, 0.3F);
  return place_of_first_square(scene, {0.3F, -0.2F, 0}, {1, 1, 0});
}

double error_of(const Problem& problem) {
  double sum = 0;
  for (std::size_t i = 0; i < problem.truth.size(); ++i)
    sum += length(problem.guess[i] - problem.truth[i]);
  return sum / static_cast<double>(problem.truth.size());
}

/// Kingma and Ba's Adam, for one number.
struct Adam {
  double mean = 0, mean_square = 0;

  void step(float& value, float gradient, int count, double rate, float least) {
    mean += 0.3 * (gradient - mean);
    mean_square += 0.02 * (gradient * gradient - mean_square);
    const double spread = std::sqrt(mean_square / (1 - std::pow(0.98, count))) + 1e-12;
    value = std::max(least,
                     static_cast<float>(value - rate * mean / (1 - std::pow(0.7, count)) / spread));
  }
};

/// Minimises the squared difference from a picture of the truth.
void solve(Problem& problem) {
  constexpr int kSteps = 120;
  PathTracer& tracer = problem.tracer;
  TraceOptions options = problem.options;
  problem.apply(tracer, problem.truth);
  options.samples_per_pixel = 256;
  const LinearImage target = tracer.forward(kCamera, options);

  options = problem.options;
  std::vector<Adam> adam(3 * problem.guess.size());
  for (int step = 1; step <= kSteps; ++step) {
    problem.apply(tracer, problem.guess);
    ++options.seed;
    LinearImage residual = tracer.forward(kCamera, options);
    for (std::size_t i = 0; i < target.texels.size(); ++i) {
      residual.texels[i] = {residual.texels[i].rgb - target.texels[i].rgb, 0};
    }
    ++options.seed;  // The same paths in both factors would bias their product.
    const Unknowns gradient = problem.differentiate(tracer, residual, options);
    const double rate = 0.08 * std::pow(0.04, 1.0 * step / kSteps);
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      adam[3 * i].step(problem.guess[i].x, gradient[i].x, step, rate, problem.least);
      adam[3 * i + 1].step(problem.guess[i].y, gradient[i].y, step, rate, problem.least);
      adam[3 * i + 2].step(problem.guess[i].z, gradient[i].z, step, rate, problem.least);
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  const std::pair<const char*, Problem (*)()> problems[] = {
      {"texture", texture_of_a_floor},
      {"emitter", emitter_behind_the_camera},
      {"environment", environment_in_a_metal_ball},
      {"medium", medium_under_the_sky},
      {"silhouette", place_from_a_silhouette},
      {"shadow", place_from_a_shadow}};
  int tried = 0, solved = 0;
  for (const auto& [name, make] : problems) {
    if (count > 1 && std::string_view(arguments[1]) != name) continue;
    Problem problem = make();
    const double before = error_of(problem);
    solve(problem);
    std::printf("%-12s the mean error went from %.3f to %.4f\n", name, before, error_of(problem));
    ++tried;
    solved += error_of(problem) < before / 10 ? 1 : 0;
  }
  if (tried == 0)
    std::fprintf(stderr, "%s: no such problem; see the top of main.cpp\n", arguments[1]);
  return tried > 0 && solved == tried ? 0 : 1;
}
