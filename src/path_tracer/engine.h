#pragma once

#include <functional>
#include <optional>
#include <set>

#include "path_tracer/device_lights.h"
#include "path_tracer/device_materials.h"
#include "path_tracer/device_mesh.h"

namespace hashlight::tracing {

/// A scene on the host, and its copy on a device, which catches up when a plan is made. It checks
/// all that it is given. `PathTracer` and `MeshModel` are two faces of it.
class Engine {
 public:
  Engine(MeshScene scene, BackendChoice backend);

  const DeviceInfo& device() const { return device_; }
  Executor& executor() const { return *executor_; }
  const MeshScene& scene() const { return scene_; }
  const DeviceMaterials& materials() const { return materials_; }

  void set_material(std::size_t index, const Material& material);
  void set_texture(std::size_t index, LinearImage texture);
  /// Leaves the host's copy behind, until `fetch_textures`.
  void set_texture(std::size_t index, DeviceImage<const Texel> texture);
  void fetch_textures();
  void set_environment(LinearImage map);
  void set_medium(const std::optional<Medium>& medium);
  void move_vertices(std::span<const Vec3> positions, std::span<const Vec3> normals);
  void set_progress(OnProgress progress) { progress_ = std::move(progress); }

  /// It holds until the scene changes.
  Plan plan(const Camera& camera, const TraceOptions& options,
            const std::optional<CropBox>& crop = {});

  /// Runs the jobs that `job_for` gives for all of a plan's samples, a few at a time.
  FrameStats run(Plan plan, const std::function<Job(const Plan&)>& job_for);
  /// Path-traces into `frame()`.
  FrameStats render(const Plan& plan);
  /// Or into the caller's memory on the device.
  FrameStats render(const Plan& plan, Texel* picture);
  const Array<Texel>& frame() const { return frame_; }

 private:
  void catch_up();
  void check_texture_index(std::size_t index) const;
  bool emits(std::size_t texture) const;

  MeshScene scene_;
  LinearImage environment_ = LinearImage::filled(1, 1, {});
  MediumView medium_;
  bool materials_changed_ = true;
  std::vector<bool> images_changed_;       ///< The textures, and then the environment.
  std::set<std::size_t> newer_on_device_;  ///< Textures.
  bool emitters_changed_ = true;

  OnProgress progress_;
  DeviceInfo device_;
  std::unique_ptr<Executor> executor_;
  DeviceMesh mesh_;
  DeviceMaterials materials_;
  DeviceLights lights_;
  Array<Texel> frame_;
};

}  // namespace hashlight::tracing
