#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hashlight/cells.h"
#include "hashlight/device.h"
#include "hashlight/error.h"
#include "hashlight/render.h"
#include "hashlight/scene.h"

namespace hashlight {

/// The most pixels along a side of a rendered picture.
inline constexpr int kMaxPictureSide = 16384;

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

/// How much more to train. The schedules fit whichever limit is nearer; with neither, training has
/// no end. If a snapshot was saved before its budget ran out, the schedules fit what it had used
/// and this together.
struct Budget {
  std::optional<std::int64_t> steps;
  std::optional<double> seconds;
};

struct TrainingStats {
  std::int64_t step = 0;  ///< Steps that the model has taken, those of its snapshot included.
  double seconds = 0;     ///< Time that this testbed has spent training.
  double progress = 0;    ///< The used share of the budget; 0 without one.
  BatchStats batch;       ///< The latest step.
};

/// Training keeps leaving the finite numbers. The testbed holds its last good model.
class Divergence : public Error {
 public:
  using Error::Error;
};

/// Starts the device's driver, which takes a while. Calling this on another thread while the photos
/// load makes the first `Testbed` quicker to build. It never fails.
void warm_up_device(BackendChoice choice);

/// A scene, a model of it, and the backend that trains and renders the model. The command line,
/// the viewer and the tests all work through this class. Use it from one thread at a time.
class Testbed {
 public:
  /// Throws `Error` on a bad snapshot or config, or if the backend that was asked for is missing.
  explicit Testbed(const TestbedSetup& setup);
  ~Testbed();

  const DeviceInfo& device() const;
  const Framing& framing() const;
  /// A view to start from: a training camera, which snapshots remember.
  const Camera& home_view() const;
  /// The cube that the model fills.
  CropBox bounds() const;

  /// The config as JSON.
  std::string config() const;
  /// Changes it, as `TestbedSetup::overrides` does. Throws `Error` if the network would change.
  void configure(const std::vector<std::string>& overrides);
  /// The neurons in each layer, from the hash grid's features to the colour.
  std::vector<int> layer_sizes() const;

  /// Whether there are photos to learn from.
  bool can_train() const;
  /// The share of the photos' pixels that is on the device at a time.
  double resident_share() const;
  void set_budget(const Budget& budget);
  /// Trains for about `seconds`, at least one step, and returns once the device has finished.
  /// Returns whether budget remains. If the loss or the model stops being finite, it goes back to
  /// an earlier model and halves the learning rate; from the fourth time on it then throws
  /// `Divergence`.
  bool train(double seconds);
  /// A line for each time that `train` or `save_snapshot` has gone back since the last call.
  std::vector<std::string> take_warnings();
  TrainingStats stats() const;
  /// One of the scene's cameras, with the corrections that training has learnt. One that was not
  /// trained on keeps its pose, and shares the lens of those that were.
  Camera refined(const Camera& camera) const;

  Picture render(const Camera& camera, const RenderOptions& options = {});
  /// Takes one ray through each pixel's centre, and heeds only the step scale of `options`.
  SurfaceMap render_surface(const Camera& camera, const RenderOptions& options = {});
  /// Only the `depths` of that, which takes the host a fraction of the time.
  DepthMap render_depth(const Camera& camera);
  /// Lets the device write into an RGBA8 `GL_TEXTURE_2D` of the current OpenGL context. Returns
  /// null where it cannot; the caller then uploads a `Picture`.
  std::unique_ptr<SharedTexture> share_texture(unsigned texture_name);
  /// Renders colour into the corner of a texture of at least the camera's size, as `Rgba` values
  /// with the top row first.
  void render(const Camera& camera, const RenderOptions& options, SharedTexture& texture);
  /// Renders without copying the picture anywhere, to measure the renderer.
  FrameStats time_frame(const Camera& camera, const RenderOptions& options);

  /// The density at points of the dataset's frame, per unit of the model's. It is 0 wherever a
  /// render would show nothing: in empty cells and outside the crop box.
  std::vector<float> densities(std::span<const Vec3d> points);
  /// The sRGB-encoded colour that rays of these unit directions would pick up at these points.
  std::vector<Vec3> colors(std::span<const Vec3d> points, std::span<const Vec3> directions);

  /// Renders and exports show only what is inside the crop box. Training ignores it.
  const std::optional<CropBox>& crop() const;
  void set_crop(const std::optional<CropBox>& crop);
  OccupiedCells occupied_cells();
  /// Empties cells for good: training does not fill them again. Returns what `restore` needs.
  std::vector<ErasedCell> erase(std::span<const OccupancyCell> cells);
  void restore(std::span<const ErasedCell> cells);

  /// Writes a snapshot atomically, with the crop box and erasures. Without optimizer state it is a
  /// third of the size, and training resumes less smoothly.
  void save_snapshot(const std::filesystem::path& file, bool with_optimizer = true);

  /// Starts or stops timing each stage. Stages then run one after another, which is slower.
  void set_profiling(bool on);
  /// The stages that ran since profiling started.
  std::vector<StageTime> stage_times();
  /// The most device memory seen in use, context included; 0 on the CPU.
  double peak_device_mib() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlight
