#pragma once

#include <memory>
#include <span>
#include <vector>

#include "device/choose.h"
#include "device/stage_timer.h"
#include "hashlight/render.h"
#include "splats/model/loss.h"
#include "splats/model/regrowth.h"

namespace hashlight::splats {

/// Holds splats on a processor, and draws and changes them as it is told. A training step is
/// `draw`, `backward` and `update` of one view. Calls may return before the device has finished.
class SplatBackend {
 public:
  virtual ~SplatBackend() = default;

  /// Replaces the splats, and forgets all that training has kept about them.
  virtual void load(std::span<const Splat> splats) = 0;
  virtual std::vector<Splat> splats() = 0;
  virtual int count() const = 0;

  /// Returns the number of pairs of a splat and a tile that it reaches.
  virtual std::int64_t draw(const SplatView& view) = 0;
  virtual void tone(float exposure, ToneCurve curve) = 0;
  virtual Picture read_picture() = 0;
  virtual DepthMap read_depths() = 0;
  /// As in `Renderable`.
  virtual std::unique_ptr<SharedTexture> share_texture(unsigned name) = 0;
  virtual void write_texture(SharedTexture& texture) = 0;

  /// Must follow `load` before any of the calls below. The count may then grow to `capacity`.
  virtual void start_training(int capacity) = 0;
  /// Finds the gradient for the footprints of the last picture. The photo is in host memory, where
  /// it must stay unchanged for as long as the backend lives.
  virtual void backward(const Target& target) = 0;
  /// Of the last `backward`, until `update` uses them up.
  virtual std::vector<FootprintGradient> gradients() = 0;
  /// Of the last `backward`. It waits only for the loss.
  virtual Tally tally() = 0;
  virtual void update(const UpdatePlan& plan) = 0;
  /// Each splat's `urge_to_split`, by its usage since the last `regrow`.
  virtual void find_urges(const DensityRules& rules, std::vector<float>& urges) = 0;
  /// Replaces the splats by one for each origin.
  virtual void regrow(std::span<const Origin> origins) = 0;

  virtual void finish() = 0;

  StageTimer timer;
};

std::unique_ptr<SplatBackend> make_cpu_backend();
std::unique_ptr<SplatBackend> make_cuda_backend();
std::unique_ptr<SplatBackend> make_splat_backend(const ChosenBackend& chosen);

}  // namespace hashlight::splats
