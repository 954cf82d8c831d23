#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hashlight/field.h"
#include "hashlight/nerf_network.h"
#include "hashlight/scene.h"
#include "hashlight/trainable.h"

namespace hashlight {

/// What a testbed starts from: a scene to learn, a snapshot to view, or both, to resume.
struct TestbedSetup {
  BackendChoice backend = BackendChoice::kAuto;
  std::shared_ptr<const Scene> scene;
  std::filesystem::path snapshot;
  /// A preset's name or a config file. Empty takes the backend's default. A snapshot has its own.
  std::string network;
  /// Changes to the config, each `block.key=JSON value`, such as `training.batch_size=65536`.
  std::vector<std::string> overrides;
  std::uint64_t seed = 1337;
  /// The most device memory to use, context included; 0 allows all that is free. Photos that do not
  /// fit stay in host memory, and take turns on the device.
  double max_device_mib = 0;
};

/// Starts the device's driver, which takes a while. Calling this on another thread while the photos
/// load makes the first `Testbed` quicker to build. It never fails.
void warm_up_device(BackendChoice choice);

/// The bytes that `Testbed::save_snapshot_with` was given; none for any other snapshot.
std::vector<std::uint8_t> splats_in_snapshot(const std::filesystem::path& file);

/// The arrays behind `NetworkSamples`.
struct NetworkSampleArrays {
  std::vector<Vec3> points, directions;
  std::vector<float> extra;
};

/// The NeRF engine: a scene, a hash-grid field of it, and the backend that trains and renders that.
/// Use it from one thread at a time.
class Testbed : public Field, public Trainable {
 public:
  /// Throws `Error` on a bad snapshot or config, or if the backend that was asked for is missing.
  explicit Testbed(const TestbedSetup& setup);
  ~Testbed() override;

  /// The config as JSON.
  std::string config() const;
  /// Changes it, as `TestbedSetup::overrides` does. Throws `Error` if the network would change.
  void configure(const std::vector<std::string>& overrides);
  /// The neurons in each layer, from the hash grid's features to the colour.
  std::vector<int> layer_sizes() const;

  /// The model's network, and a copy of the parameters that it renders with.
  NerfNetwork network() const;
  std::vector<float> params();
  /// Replaces those, for rendering and for training. The occupancy grid stays as it is until
  /// training refreshes it. Throws `Error` unless they are as many, and fit half precision.
  void set_params(std::span<const float> params);
  /// What the network gets for points of the dataset's frame, and for any directions at them.
  NetworkSampleArrays network_samples(std::span<const Vec3d> points,
                                      std::span<const Vec3> directions = {});

  /// Empties cells for good: training does not fill them again. Returns what `restore` needs.
  std::vector<ErasedCell> erase(std::span<const OccupancyCell> cells);
  void restore(std::span<const ErasedCell> cells);
  /// The cells that are erased now. Only full `.hlight` snapshots tell them from unseen ones.
  OccupiedCells erased_cells();

  /// The share of the photos' pixels that is on the device at a time.
  double resident_share() const;
  /// The most device memory that this program has held, context included; 0 on the CPU.
  double peak_device_mib() const;

  // As a `Renderable`.
  const DeviceInfo& device() const override;
  const Framing& framing() const override;
  const Camera& home_view() const override;
  CropBox bounds() const override;
  Camera refined(const Camera& camera) const override;
  const TrainingRecord& training_record() const override;
  float least_transmittance() const override;
  Picture render(const Camera& camera, const RenderOptions& options = {}) override;
  SurfaceMap render_surface(const Camera& camera, const RenderOptions& options = {}) override;
  DepthMap render_depth(const Camera& camera) override;
  std::unique_ptr<SharedTexture> share_texture(unsigned texture_name) override;
  void render(const Camera& camera, const RenderOptions& options, SharedTexture& texture) override;
  FrameStats time_frame(const Camera& camera, const RenderOptions& options) override;
  const std::optional<CropBox>& crop() const override;
  void set_crop(const std::optional<CropBox>& crop) override;

  // As a `Field`.
  std::vector<float> densities(std::span<const Vec3d> points) override;
  std::vector<Vec3> colors(std::span<const Vec3d> points,
                           std::span<const Vec3> directions) override;
  OccupiedCells occupied_cells() override;
  DepthMap render_depth_to(float transmittance, const Camera& camera) override;

  // As a `Trainable`.
  bool can_train() const override;
  void set_budget(const Budget& budget) override;
  bool train(double seconds) override;
  std::vector<std::string> take_warnings() override;
  TrainingStats stats() const override;
  void save_snapshot(const std::filesystem::path& file, bool with_optimizer = true) override;
  Workspace& workspace() override;
  void set_profiling(bool on) override;
  std::vector<StageTime> stage_times() override;

  /// Writes a small, lossy `.hlight` file for viewing and sharing, atomically.
  void save_compact_snapshot(const std::filesystem::path& file);
  /// The two kinds of `.hlight` file with the `SplatModel::to_bytes` of the field's splats in them.
  void save_snapshot_with(std::span<const std::uint8_t> splats, const std::filesystem::path& file,
                          bool with_optimizer = true);
  void save_compact_snapshot_with(std::span<const std::uint8_t> splats,
                                  const std::filesystem::path& file);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlight
