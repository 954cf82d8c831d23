#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hashlight/renderable.h"
#include "hashlight/scene.h"
#include "hashlight/splats.h"
#include "hashlight/trainable.h"

namespace hashlight {

/// Where splats are placed before they are fitted.
enum class SplatStart : std::uint8_t {
  kField,   ///< On the field's surfaces.
  kPoints,  ///< At the scene's sparse points, as other splat trainers do.
};

struct SplatSettings {
  /// 0 chooses it from the photos' detail and the backend.
  int max_splats = 0;
  int degree = kMaxSplatDegree;
  int default_limit = kMaxSplats;  ///< The most that a `max_splats` of 0 may choose.
  SplatStart start = SplatStart::kField;
};

struct SplatSetup {
  BackendChoice backend = BackendChoice::kAuto;
  std::shared_ptr<const Scene> scene;  ///< The photos to learn from; without any it only renders.
  SplatSettings settings;
  std::uint64_t seed = 1337;
  /// The most device memory to use, context included; 0 allows all that is free.
  double max_device_mib = 0;
};

/// The axes of a file that is written for other programs.
enum class SplatFrame : std::uint8_t {
  kUpright,  ///< Turned about the origin, so that up is where the format's viewers expect it.
  kDataset,
};

/// Splats as a part of a web page. A page that has them opens as a model.
struct EmbeddedSplats {
  std::string elements;  ///< In HTML.
  int count = 0;
  double near = 0;  ///< Splats that are no deeper in a picture are left out of it.
};

/// Whether a file has Gaussian splats, by its content or the extension .splat.
bool holds_splats(const std::filesystem::path& file);
/// Throws `Error` unless the name ends in .ply, .splat, .spz or .glb.
void check_splat_name(const std::filesystem::path& file);

/// The splat engine: Gaussian splats, and the backend that draws them and fits them to photos. Use
/// it from one thread at a time.
class SplatModel : public Renderable, public Trainable {
 public:
  /// Starts on the surfaces that `field` shows to the scene's training cameras, and takes over its
  /// crop box and its corrections to those cameras. It keeps no reference to the field. `stats`
  /// counts the field's training and this start among its seconds.
  SplatModel(Renderable& field, const SplatSetup& setup);
  SplatModel(const SplatCloud& cloud, const SplatSetup& setup);
  /// Opens a splat file. One that Hashlight turned upright comes back in its dataset's frame,
  /// unless it is a .splat file.
  SplatModel(const std::filesystem::path& file, const SplatSetup& setup);
  /// Opens what `to_bytes` gave.
  SplatModel(std::span<const std::uint8_t> bytes, const SplatSetup& setup);
  ~SplatModel() override;

  int count() const;
  /// The splats inside the crop box.
  SplatCloud cloud();
  /// Writes those atomically, in the format of the file's extension, and returns their number.
  /// They are in the `WorldFrame` of the workspace.
  int save(const std::filesystem::path& file, SplatFrame frame = SplatFrame::kUpright);
  /// The same splats in the same frame, rounded to about 20 bytes each.
  EmbeddedSplats embed();
  /// Changes that setting. If there are more splats already, the least visible ones are dropped.
  void set_max_splats(int count);
  /// All that a snapshot holds, for `Testbed::save_snapshot_with`. Compact splats are rounded as in
  /// an SPZ file.
  std::vector<std::uint8_t> to_bytes(bool compact = false);

  /// Whether a point of the dataset's frame is in it. Several threads ask at once.
  using Region = std::function<bool(Vec3d)>;
  /// Takes out the splats whose centres are in `region`, unless that is all of them, and returns
  /// them. Those that training moves there are dropped, until the next call. It may be null.
  std::vector<Splat> keep_empty(Region region);
  /// Puts such splats back.
  void restore(std::span<const Splat> splats);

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

  // As a `Trainable`.
  bool can_train() const override;
  void set_budget(const Budget& budget) override;
  bool train(double seconds) override;
  std::vector<std::string> take_warnings() override;
  TrainingStats stats() const override;
  /// The snapshot is a PLY file under any name, and never has optimizer state.
  void save_snapshot(const std::filesystem::path& file, bool with_optimizer = true) override;
  Workspace& workspace() override;
  void set_profiling(bool on) override;
  std::vector<StageTime> stage_times() override;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlight
