#include "path_tracer/engine.h"

#include <algorithm>

#include "camera/checks.h"
#include "core/fail.h"
#include "core/stopwatch.h"
#include "device/choose.h"
#include "path_tracer/checks.h"

namespace hashlight::tracing {
namespace {

/// A GPU that drives a display is reset if one launch runs for a few seconds.
constexpr std::uint32_t kPathsInALaunch = 1 << 25;
/// On the CPU, a listener should not have to wait as long as those take.
constexpr std::uint32_t kPathsBetweenReports = 1 << 19;

MeshScene checked(MeshScene scene) {
  check_scene(scene);
  return scene;
}

std::size_t pixel_count(const Plan& plan) {
  return std::size_t{1} * plan.camera.intrinsics.width * plan.camera.intrinsics.height;
}

std::unique_ptr<Executor> make_executor([[maybe_unused]] const DeviceInfo& device) {
#ifdef HASHLIGHT_WITH_CUDA
  if (device.backend == "cuda") return make_cuda_executor();
#endif
  return make_cpu_executor();
}

}  // namespace

Engine::Engine(MeshScene scene, BackendChoice backend)
    : scene_(checked(std::move(scene))),
      images_changed_(scene_.textures.size() + 1, true),
      device_(choose_backend(backend).describe()),
      executor_(make_executor(device_)),
      mesh_(*executor_, scene_),
      materials_(*executor_),
      lights_(*executor_),
      frame_(*executor_) {}

void Engine::set_material(std::size_t index, const Material& material) {
  if (index >= scene_.materials.size()) {
    fail("there is no material {}; the scene has {}", index, scene_.materials.size());
  }
  check_material(material, index, scene_.textures.size());
  emitters_changed_ |= !(material.emission + scene_.materials[index].emission == Vec3{});
  scene_.materials[index] = material;
  materials_changed_ = true;
}

void Engine::check_texture_index(std::size_t index) const {
  if (index >= scene_.textures.size()) {
    fail("there is no texture {}; the scene has {}", index, scene_.textures.size());
  }
}

bool Engine::emits(std::size_t texture) const {
  return std::ranges::any_of(scene_.materials, [&](const Material& material) {
    return material.emission_texture.index == static_cast<int>(texture);
  });
}

void Engine::set_texture(std::size_t index, LinearImage texture) {
  check_texture_index(index);
  check_image(texture, fmt::format("texture {}", index));
  scene_.textures[index] = std::move(texture);
  newer_on_device_.erase(index);
  images_changed_[index] = materials_changed_ = true;
  emitters_changed_ |= emits(index);
}

void Engine::set_texture(std::size_t index, DeviceImage<const Texel> texture) {
  check_texture_index(index);
  const std::string name = fmt::format("texture {}", index);
  check_size(texture, greater(texture.width, 1), greater(texture.height, 1), name);
  const std::size_t bytes = texture.size() * sizeof(Texel);
  const LinearImage& old = scene_.textures[index];
  // The host lays out the texels, and builds the tables of lights.
  if (texture.width != old.width || texture.height != old.height || emits(index)) {
    LinearImage copy = LinearImage::filled(texture.width, texture.height, {});
    executor_->copy(copy.texels.data(), texture.texels, bytes);
    return set_texture(index, std::move(copy));
  }
  check_image(*executor_, texture, name);
  catch_up();
  executor_->copy(materials_.texels_of(index), texture.texels, bytes);
  executor_->finish();
  newer_on_device_.insert(index);
}

void Engine::fetch_textures() {
  for (const std::size_t index : newer_on_device_) {
    std::vector<Texel>& texels = scene_.textures[index].texels;
    executor_->copy(texels.data(), materials_.texels_of(index), texels.size() * sizeof(Texel));
  }
  newer_on_device_.clear();
}

void Engine::set_environment(LinearImage map) {
  check_image(map, "the environment");
  environment_ = std::move(map);
  images_changed_.back() = materials_changed_ = true;
}

void Engine::set_medium(const std::optional<Medium>& medium) {
  if (!medium) {
    medium_ = {};
    return;
  }
  check_medium(*medium);
  const auto [low, high] = medium->bounds;
  medium_ = {true, medium->absorption, medium->scattering, (low + high) / 2, (high - low) / 2};
}

void Engine::move_vertices(std::span<const Vec3> positions, std::span<const Vec3> normals) {
  check_vertex_values(positions, scene_.positions.size(), "positions");
  if (!normals.empty()) {
    check_vertex_values(normals, positions.size(), "normals");
    if (normals.data() != scene_.normals.data())
      scene_.normals.assign(normals.begin(), normals.end());
  }
  if (positions.data() != scene_.positions.data()) {
    std::ranges::copy(positions, scene_.positions.begin());
  }
  mesh_.move_vertices(scene_, !normals.empty());
  executor_->finish();
  emitters_changed_ |= std::ranges::any_of(
      scene_.materials, [](const Material& material) { return !(material.emission == Vec3{}); });
}

void Engine::catch_up() {
  // A texture may have become a light, or may have to move.
  if (emitters_changed_ || std::ranges::count(images_changed_, true) > 0) fetch_textures();
  if (emitters_changed_) lights_.update_emitters(scene_);
  if (images_changed_.back()) lights_.update_environment(environment_, scene_.up);
  if (materials_changed_) materials_.update(scene_, environment_, images_changed_);
  emitters_changed_ = materials_changed_ = false;
  images_changed_.assign(images_changed_.size(), false);
}

Plan Engine::plan(const Camera& camera, const TraceOptions& options,
                  const std::optional<CropBox>& crop) {
  check_camera(camera, kMaxPictureSide);
  check_options(options);
  catch_up();
  const Framing shift{.offset = -scene_.origin};
  SceneView view{.medium = medium_, .cropped = crop.has_value()};
  if (crop) view.crop = RayBox::from(*crop, shift);
  mesh_.describe(view);
  materials_.describe(view);
  lights_.describe(view);
  return {view, RayCamera::from(camera, shift), options};
}

FrameStats Engine::run(Plan plan, const std::function<Job(const Plan&)>& job_for) {
  executor_->finish();
  const Stopwatch clock;
  std::int64_t rays = 0;
  const int samples = plan.options.samples_per_pixel;
  const std::uint32_t paths =
      progress_ && device_.backend == "cpu" ? kPathsBetweenReports : kPathsInALaunch;
  const int at_once = static_cast<int>(clamp(paths / plan.work_items(), 1U, 256U));
  for (plan.first_sample = 0; plan.first_sample < samples; plan.first_sample = plan.end_sample) {
    if (progress_) {
      rays += executor_->finish();
      progress_("tracing paths", static_cast<double>(plan.first_sample) / samples);
    }
    plan.end_sample = lesser(plan.first_sample + at_once, samples);
    executor_->run(job_for(plan), plan.work_items());
  }
  rays += executor_->finish();
  return {clock.seconds(), rays};
}

FrameStats Engine::render(const Plan& plan) {
  frame_.resize(pixel_count(plan));
  return render(plan, frame_.data());
}

FrameStats Engine::render(const Plan& plan, Texel* picture) {
  executor_->clear(picture, pixel_count(plan) * sizeof(Texel));
  return run(plan, [&](const Plan& part) { return Forward{part, picture}; });
}

}  // namespace hashlight::tracing
