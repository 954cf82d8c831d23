#include "hashlight/path_tracer.h"

#include "core/fail.h"
#include "path_tracer/checks.h"
#include "path_tracer/device_edges.h"
#include "path_tracer/engine.h"

namespace hashlight {

using namespace tracing;

struct PathTracer::State {
  Engine engine;
  Array<Texel> pixel_gradients{engine.executor()}, gradients{engine.executor()};
  Array<std::uint32_t> slot_owners{engine.executor()};
  std::optional<DeviceEdges> edges;
  FrameStats stats;

  State(MeshScene scene, BackendChoice backend) : engine(std::move(scene), backend) {}

  DeviceImage<const Texel> upload(const LinearImage& pixel_gradient, const Camera& camera) {
    check_gradient_size(pixel_gradient, camera);
    pixel_gradients.assign(pixel_gradient.texels);
    return {pixel_gradient.width, pixel_gradient.height, pixel_gradients.data()};
  }

  /// Clears `count` sums.
  GradientSums begin_sums(std::uint32_t count) {
    gradients.assign_zeros(GradientSums{.size = count}.size_with_copies());
    slot_owners.assign_zeros(GradientSums::kOpenSlots);
    stats = {};
    return {gradients.data(), count, slot_owners.data()};
  }

  void run(const Plan& plan, const std::function<Job(const Plan&)>& job_for) {
    const FrameStats more = engine.run(plan, job_for);
    stats = {stats.seconds + more.seconds, stats.samples + more.samples};
  }

  void end_sums(const GradientSums& sums) { engine.executor().run(FoldCopies{sums}, sums.slots()); }
};

PathTracer::PathTracer(MeshScene scene, BackendChoice backend)
    : state_(std::make_unique<State>(std::move(scene), backend)) {}
PathTracer::PathTracer(PathTracer&& other) noexcept = default;
PathTracer& PathTracer::operator=(PathTracer&& other) noexcept = default;
PathTracer::~PathTracer() = default;

const DeviceInfo& PathTracer::device() const { return state_->engine.device(); }
const MeshScene& PathTracer::scene() const {
  state_->engine.fetch_textures();
  return host_scene();
}
const MeshScene& PathTracer::host_scene() const { return state_->engine.scene(); }
FrameStats PathTracer::last_stats() const { return state_->stats; }

void PathTracer::set_material(std::size_t index, const Material& material) {
  state_->engine.set_material(index, material);
}
void PathTracer::set_texture(std::size_t index, LinearImage texture) {
  state_->engine.set_texture(index, std::move(texture));
}
void PathTracer::set_texture_on_device(std::size_t index, DeviceImage<const Texel> texture) {
  state_->engine.set_texture(index, texture);
}
void PathTracer::set_environment(LinearImage map) {
  state_->engine.set_environment(std::move(map));
}
void PathTracer::set_medium(const std::optional<Medium>& medium) {
  state_->engine.set_medium(medium);
}
void PathTracer::move_vertices(std::span<const Vec3> positions, std::span<const Vec3> normals) {
  state_->engine.move_vertices(positions, normals);
}

void PathTracer::set_progress(OnProgress progress) {
  state_->engine.set_progress(std::move(progress));
}

LinearImage PathTracer::forward(const Camera& camera, const TraceOptions& options) {
  Engine& engine = state_->engine;
  state_->stats = engine.render(engine.plan(camera, options));
  return {camera.intrinsics.width, camera.intrinsics.height, engine.frame().read()};
}

void PathTracer::forward_on_device(const Camera& camera, DeviceImage<Texel> picture,
                                   const TraceOptions& options) {
  Engine& engine = state_->engine;
  const Plan plan = engine.plan(camera, options);
  check_size({picture.width, picture.height, picture.texels}, camera.intrinsics.width,
             camera.intrinsics.height, "the picture");
  state_->stats = engine.render(plan, picture.texels);
}

SceneGradient PathTracer::backward(const Camera& camera, const LinearImage& pixel_gradient,
                                   const TraceOptions& options) {
  const std::vector<LinearImage>& textures = host_scene().textures;
  const std::vector<DeviceImage<Texel>> skipped(textures.size());
  SceneGradient result =
      backward_on_device(camera, state_->upload(pixel_gradient, camera), skipped, options);
  for (std::size_t i = 0; i < textures.size(); ++i) {
    const std::uint32_t first = state_->engine.materials().first_of(i);
    result.textures.push_back({textures[i].width, textures[i].height,
                               state_->gradients.read(first, textures[i].texels.size())});
  }
  return result;
}

SceneGradient PathTracer::backward_on_device(const Camera& camera,
                                             DeviceImage<const Texel> pixel_gradient,
                                             std::span<const DeviceImage<Texel>> textures,
                                             const TraceOptions& options) {
  Engine& engine = state_->engine;
  Plan plan = engine.plan(camera, options);
  check_pixel_gradient(engine.executor(), pixel_gradient, camera);
  check_texture_gradients(textures, host_scene());
  // No path goes on from what is black or never scatters, yet those have gradients too.
  plan.least_albedo = 1e-3F;
  if (MediumView& medium = plan.scene.medium; medium.exists) {
    const float least = plan.least_albedo / max_component(medium.half_size);
    medium.scattering = each(medium.scattering, [&](float rate) { return greater(rate, least); });
  }
  const GradientSums sums = state_->begin_sums(engine.materials().gradient_count());
  state_->run(plan, [&](const Plan& part) { return Backward{part, pixel_gradient.texels, sums}; });
  state_->end_sums(sums);
  for (std::size_t i = 0; i < textures.size(); ++i) {
    if (textures[i].texels == nullptr) continue;
    engine.executor().copy(textures[i].texels, sums.sums + engine.materials().first_of(i),
                           textures[i].size() * sizeof(Texel));
  }
  return engine.materials().unpack(state_->gradients);
}

GeometryGradient PathTracer::geometry(const Camera& camera, const LinearImage& pixel_gradient,
                                      const TraceOptions& options, GeometryTerms terms) {
  return geometry_on_device(camera, state_->upload(pixel_gradient, camera), options, terms);
}

GeometryGradient PathTracer::geometry_on_device(const Camera& camera,
                                                DeviceImage<const Texel> pixel_gradient,
                                                const TraceOptions& options, GeometryTerms terms) {
  Engine& engine = state_->engine;
  Plan plan = engine.plan(camera, options);
  plan.options.bounces = 1;
  if (camera.motion || options.aperture > 0 || plan.scene.medium.exists) {
    fail("the vertices have no gradient with camera motion, an aperture or a medium; remove that");
  }
  check_pixel_gradient(engine.executor(), pixel_gradient, camera);
  const std::size_t vertices = host_scene().positions.size();
  const GradientSums sums = state_->begin_sums(2 * vertices);
  const auto task = [&](const Plan& part) {
    return GeometryTask{part, pixel_gradient.texels, sums};
  };
  if (!state_->edges) state_->edges.emplace(engine.executor(), host_scene());

  state_->run(plan, [&](const Plan& part) { return Interior{task(part), terms}; });
  EdgeTable edges = terms.silhouettes ? state_->edges->for_silhouettes(plan.camera) : EdgeTable{};
  if (edges.count > 0) {
    state_->run(plan, [&](const Plan& part) {
      return EdgeSamples<Silhouettes>{{task(part), edges}};
    });
  }
  edges = terms.shadows ? state_->edges->for_shadows() : EdgeTable{};
  if (edges.count > 0) {
    state_->run(plan, [&](const Plan& part) { return EdgeSamples<Shadows>{{task(part), edges}}; });
  }
  state_->end_sums(sums);

  const std::vector<Texel> both = state_->gradients.read(0, sums.size);
  GeometryGradient result;
  for (std::size_t i = 0; i < vertices; ++i) {
    result.positions.push_back(both[2 * i].rgb);
    if (!host_scene().normals.empty()) result.normals.push_back(both[2 * i + 1].rgb);
  }
  return result;
}

}  // namespace hashlight
