#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "device/choose.h"
#include "device/stage_timer.h"
#include "nerf/model/backend_network.h"
#include "nerf/model/batch.h"
#include "nerf/model/frame.h"
#include "nerf/model/model.h"
#include "nerf/model/update.h"
#include "train/stereo/stereo.h"

namespace hashlight {

/// A model on a processor. The formulas are in `model/`, and the testbed decides what to do when;
/// a backend contributes only memory layout, scheduling and matrix code. So from the same plans,
/// all backends draw the same rays and agree to rounding.
///
/// Work may be queued: only calls that return a result wait for it.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual BackendNetwork& network() = 0;
  virtual bool is_gpu() const { return false; }

  /// The bytes that are left for photos beside batches and frames of these sizes.
  virtual std::size_t photo_room(int /*batch_size*/, const Intrinsics& /*frame*/) {
    return SIZE_MAX;
  }
  /// Takes the photos to train on. Their bytes outlive the backend.
  virtual void set_photos(std::span<const TrainingPhoto> photos) = 0;
  /// For the photos that it has.
  virtual void set_priors(const DepthPriors& priors) = 0;
  /// Frees the photos and the batches, until `set_photos`.
  virtual void release_photos() = 0;
  /// For later batches. It is no larger than the one that `set_photos` gave.
  virtual void replace_photo(int index, const TrainingPhoto& photo) = 0;
  /// Takes new cameras, gains and extra inputs for the pixels that it has.
  virtual void recalibrate_photos(std::span<const TrainingPhoto> photos) = 0;

  /// Sets every cell as nerf/model/initial_occupancy.h says.
  virtual void reset_occupancy() = 0;
  /// Probes the latest weights.
  virtual void refresh_occupancy(const OccupancyRefresh& refresh) = 0;
  /// Lets a backend use only the first 2^`log2_size` entries of each hashed level, which is faster
  /// while they fit its cache. Raising the size changes no feature; lower it only before training.
  virtual void fold_grid(int /*log2_size*/) {}
  /// Draws a batch and adds its gradient to the network's.
  virtual void compute_gradients(const BatchPlan& plan) = 0;
  /// Waits for those of a batch that asked for them.
  virtual std::vector<PhotoTerms> photo_gradients() = 0;
  virtual void apply_gradients(const UpdatePlan& plan) = 0;
  /// The most steps that may be unfinished when `apply_gradients` returns.
  virtual int queued_steps() const { return 0; }
  /// Waits for all queued work, and returns the last batch's totals.
  virtual BatchTotals finish() = 0;

  /// Renders the averaged weights into the backend's own frame, and returns the samples evaluated.
  virtual std::int64_t render(const FramePlan& plan) = 0;
  virtual Picture read_frame() = 0;
  /// Null if the backend cannot write into OpenGL textures here.
  virtual std::unique_ptr<SharedTexture> share_texture(unsigned /*name*/) { return nullptr; }
  /// `texture` came from `share_texture`.
  virtual void write_frame(SharedTexture& /*texture*/) {}

  /// As `Model::occupancy`.
  virtual std::vector<float> read_occupancy() = 0;
  virtual void write_occupancy(std::span<const float> thickness) = 0;
  virtual std::vector<Clearance> read_clearance() = 0;
  /// Fills the arrays of `model`; those of its optimizer state only if it has one.
  virtual void read_model(Model& model) = 0;
  /// Takes the arrays of a model of the same shape, and needs no more device memory for that.
  virtual void write_model(const Model& model) = 0;

  StageTimer& timer() { return timer_; }

 private:
  StageTimer timer_;
};

/// Without optimizer state in `model`, the latest weights start as the averaged ones.
std::unique_ptr<Backend> make_cpu_backend(const Model& model);
std::unique_ptr<Backend> make_cuda_backend(const Model& model);
std::unique_ptr<Backend> make_backend(const ChosenBackend& chosen, const Model& model);

}  // namespace hashlight
