#include "hashlight/mesh_model.h"

#include <utility>

#include "camera/checks.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "device/choose.h"
#include "device/memory.h"
#include "math/rotation.h"
#include "path_tracer/checks.h"
#include "path_tracer/engine.h"
#include "render/false_color.h"

namespace hashlight {

using namespace tracing;

namespace {

/// A little larger than the faces, so that it has a volume even if they lie in a plane.
CropBox box_around(const MeshScene& scene) {
  if (scene.faces.empty()) return {scene.origin};
  GrowingBox box;
  for (const Face& face : scene.faces) {
    for (const std::uint32_t vertex : face) box.add(scene.positions[vertex]);
  }
  const Vec3d low = box.low.as<double>(), high = box.high.as<double>();
  return {scene.origin + (low + high) / 2, high - low + greater(0.002 * length(high - low), 1e-9)};
}

/// The model's frame has +y up, as a field's does.
Framing framing_around(const CropBox& box, Vec3d up) {
  Framing framing{turn_between(up, {0, 1, 0}), 1 / max_component(box.size.as<float>()), {}, 1, up};
  framing.offset = transpose(framing.rotation) * Vec3d{0.5, 0.5, 0.5} - box.center * framing.scale;
  return framing;
}

/// From the front, a little to the right and above, with all of the box in sight.
Camera view_onto(const CropBox& box, const Framing& framing) {
  const Vec3d back = transpose(framing.rotation) * normalize(Vec3d{0.45, 0.35, 1});
  return {{960, 720, 1000, 1000, 480, 360},
          {rotation_with_z(back, framing.up), box.center + back * (1.5 * length(box.size))}};
}

std::unique_ptr<MemoryBudget::Limit> limit_of(BackendChoice backend, double mib) {
  if (!(mib > 0) || !choose_backend(backend).cuda) return nullptr;
  return std::make_unique<MemoryBudget::Limit>(MemoryBudget::of_gpu(),
                                               static_cast<std::size_t>(mib * 0x1p20));
}

}  // namespace

struct MeshModel::State {
  std::unique_ptr<MemoryBudget::Limit> limit;
  Engine engine;
  std::vector<std::string> warnings;
  CropBox bounds = box_around(engine.scene());
  Framing framing = framing_around(bounds, normalize(engine.scene().up));
  Camera home_view = view_onto(bounds, framing);
  std::optional<CropBox> crop;
  TraceOptions tracing{.bounces = 8, .show_environment = false};
  Array<Rgba> picture{engine.executor()};

  State(LoadedMesh mesh, BackendChoice backend, double max_device_mib)
      : limit(limit_of(backend, max_device_mib)),
        engine(std::move(mesh.scene), backend),
        warnings(std::move(mesh.warnings)) {}

  /// Leaves the colours in `picture`, and returns the rays.
  std::int64_t draw(const Camera& camera, const RenderOptions& options) {
    if (!std::isfinite(options.exposure)) fail("cannot render: the exposure is not finite");
    TraceOptions settings = tracing;
    settings.samples_per_pixel = options.samples_per_pixel;
    settings.aperture = options.aperture;
    settings.focus_distance = options.focus_distance;
    // The window draws a picture in bands, which would otherwise all have the same noise.
    settings.seed = float_bits(camera.intrinsics.cy);
    Plan plan = engine.plan(camera, settings, crop);
    plan.snap_to_pixel_centers = options.snap_to_pixel_centers;
    const std::int64_t rays = engine.render(plan).samples;
    picture.resize(engine.frame().size());
    engine.executor().run(
        Develop{engine.frame().data(), picture.data(), options.exposure, options.tone_curve},
        picture.size());
    return rays;
  }
};

MeshModel::MeshModel(LoadedMesh mesh, BackendChoice backend, double max_device_mib)
    : state_(std::make_unique<State>(std::move(mesh), backend, max_device_mib)) {
  set_environment(LinearImage::filled(1, 1, {1, 1, 1}));
}
MeshModel::~MeshModel() = default;

std::vector<std::string> MeshModel::take_warnings() { return std::exchange(state_->warnings, {}); }
void MeshModel::set_environment(LinearImage map) { state_->engine.set_environment(std::move(map)); }
void MeshModel::show_environment(bool shown) { state_->tracing.show_environment = shown; }
void MeshModel::set_bounces(int bounces) {
  check_options({.bounces = bounces});
  state_->tracing.bounces = bounces;
}

const DeviceInfo& MeshModel::device() const { return state_->engine.device(); }
const Framing& MeshModel::framing() const { return state_->framing; }
const Camera& MeshModel::home_view() const { return state_->home_view; }
CropBox MeshModel::bounds() const { return state_->bounds; }

Picture MeshModel::render(const Camera& camera, const RenderOptions& options) {
  using enum RenderMode;
  if (options.mode == kDepth || options.mode == kNormals || options.mode == kPositions) {
    return false_colors(render_surface(camera), options.mode, camera, framing());
  }
  if (options.mode != kColor && options.mode != kOpacity) {
    fail(
        "only a field has this render mode; meshes show color, depth, normals, positions and "
        "opacity");
  }
  state_->draw(camera, options);
  Picture picture{camera.intrinsics.width, camera.intrinsics.height, state_->picture.read()};
  if (options.mode == kOpacity) {
    for (Rgba& pixel : picture.pixels) pixel = {Vec3{} + pixel.alpha, 1};
  }
  return picture;
}

SurfaceMap MeshModel::render_surface(const Camera& camera, const RenderOptions& /*options*/) {
  Engine& engine = state_->engine;
  const Plan plan = engine.plan(camera, {}, crop());
  SurfaceMap map{camera.intrinsics.width, camera.intrinsics.height};
  Array<FirstHit> hits(engine.executor());
  hits.resize(std::size_t{1} * map.width * map.height);
  engine.executor().run(FindFirstHits{plan, hits.data()}, plan.work_items());
  for (const auto& [point, normal, depth] : hits.read()) {
    map.depths.push_back(depth);
    map.points.push_back(depth > 0 ? engine.scene().origin + point.as<double>() : Vec3d{});
    map.normals.push_back(normal);
  }
  return map;
}

DepthMap MeshModel::render_depth(const Camera& camera) {
  SurfaceMap map = render_surface(camera);
  return {map.width, map.height, std::move(map.depths)};
}

std::unique_ptr<SharedTexture> MeshModel::share_texture(unsigned texture_name) {
  return state_->engine.executor().share_texture(texture_name);
}

void MeshModel::render(const Camera& camera, const RenderOptions& options, SharedTexture& texture) {
  state_->draw(camera, options);
  state_->engine.executor().write_texture(state_->picture.data(), camera.intrinsics.width,
                                          camera.intrinsics.height, texture);
}

FrameStats MeshModel::time_frame(const Camera& camera, const RenderOptions& options) {
  const Stopwatch clock;
  const std::int64_t rays = state_->draw(camera, options);
  state_->engine.executor().finish();
  return {clock.seconds(), rays};
}

const std::optional<CropBox>& MeshModel::crop() const { return state_->crop; }
void MeshModel::set_crop(const std::optional<CropBox>& crop) {
  if (crop) check_crop(*crop);
  state_->crop = crop;
}

}  // namespace hashlight
