// A model's architecture and training recipe. The files are JSON in instant-ngp's schema, with two
// blocks of our own, `marching` and `training`; docs/configs.md describes every key.
#pragma once

#include <cstdint>
#include <optional>

#include "nerf/model/contraction.h"
#include "train/loss.h"

namespace hashlight {

struct GridConfig {
  bool dense = false;  ///< Gives every vertex its own entry, however large the level.
  int levels = 16;
  int features = 2;  ///< In each entry.
  int log2_table_size = 19;
  int base_resolution = 16;
  /// The finest level's cells across the unit cube. A scene of larger extent gets more.
  int finest_resolution = 2048;
  /// Unless 0, a new model lowers `finest_resolution` to what its photos can show: this many cells
  /// across what a pixel covers at the scene's centre.
  float cells_per_pixel = 0;
  std::optional<float> per_level_scale;  ///< Overrides both.
  /// Unless 0, space outside a cube of this side is contracted, so that the rest gets more cells.
  float contraction = 0;

  /// The side of the scene cube as the grid sees it.
  float side(int extent) const { return contracted_side(static_cast<float>(extent), contraction); }

  bool operator==(const GridConfig&) const = default;
};

struct MlpConfig {
  int width = 64;
  int hidden_layers = 1;

  bool operator==(const MlpConfig&) const = default;
};

/// Multiplies the learning rate by `base` at step `start` and after each `interval`, until `end`.
struct StepDecay {
  std::int64_t start = 0, interval = 1, end = INT64_MAX;
  float base = 1;
};

struct OptimizerConfig {
  float learning_rate = 0.01F;
  float beta1 = 0.9F, beta2 = 0.99F;
  float epsilon = 1e-15F;
  float l2 = 1e-6F;         ///< On the matrices only.
  float average_decay = 0;  ///< Per step, of the running average that is rendered.
  std::optional<StepDecay> step_decay;
};

/// Where rays take samples, in training and rendering alike. The defaults are instant-ngp's.
struct MarchingConfig {
  float step_scale = 1;               ///< The step, in units of √3/1024.
  int occupancy_resolution = 128;     ///< Cells along a cascade's side; a power of two.
  float occupancy_threshold = 0.01F;  ///< The optical thickness that makes a cell occupied.
  float min_transmittance = 1e-4F;    ///< A ray with less than this ends.
  bool sky =
      false;  ///< Rays that leave the scene cube meet a sky, which depends only on direction.
};

struct TrainingConfig {
  int batch_size = 1 << 18;  ///< Visible samples a step.
  /// Unless 0, batches start at this size, and gain as much again in each `batch_steps`.
  int first_batch_size = 0, batch_steps = 1200;
  /// Samples whose gradient is under this multiple of the mean may skip the backward pass.
  float selection = 1.5F;
  bool random_background = true;
  float distortion = 0.005F;  ///< The weight of the loss that keeps a ray's weights together.
  /// Gradients fade within this share of the cameras' distance from the scene's centre.
  float near_distance = 0.75F;

  /// Space stays empty within this share of a camera's distance from the nearest sparse points.
  float clear_share = 0.75F;
  float depth_weight = 1;  ///< Of the loss against a capture's depth maps.
  /// Stereo matching of up to this many photos gives priors on depth; 0 gives none.
  int stereo_photos = 0;
  float stereo_depth = 3;    ///< The weight of the loss against their surfaces.
  float free_space = 0.02F;  ///< The weight of the loss on density in front of those.
  int stereo_steps = 1000;   ///< Both weights have halved after this many steps.
  /// Unless 0, parts of photos with this multiple of the typical error count as passers-by...
  float distractor_error = 0;
  int distractor_from = 300;  ///< ...from this step on.
  /// Between these steps, each sample is also taught to match its pixel alone, as a surface would.
  int surface_from = 0, surface_until = 0;

  /// Which corrections to the photos are learnt.
  bool refine_poses = false, refine_lens = false, refine_exposure = false;
  bool refine_appearance = false;  ///< Through the extra inputs.
  /// Unless 0, a new model refines its poses up to this step in any case. It goes on if they have
  /// moved by over `pose_trial_angle` radians, and else returns to the given ones.
  int pose_trial_steps = 0;
  float pose_trial_angle = 1e-3F;
  int refine_from = 64;     ///< The step at which that starts.
  int refine_interval = 4;  ///< Steps from one update of those to the next.
  float refine_rate = 1;    ///< Multiplies their learning rates.

  int warmup_steps = 64;
  float cooldown = 0.5F;     ///< The last share of the budget, over which the rate falls.
  float final_rate = 0.03F;  ///< The rate at the end, relative to the start.
  /// Without a budget, the rate falls like 1/√step after about this many steps...
  int open_steps = 1000;
  float open_average = 0.1F;  ///< ...and the running average covers this share of all steps.
  float mlp_rate = 1;         ///< The matrices' rate, relative to the grid's.
  float grid_decay = 0.1F;    ///< Times the rate: the share that an entry loses when it is updated.
  /// Unless 0, a new model on a GPU uses only 2^19 entries a level for this many steps, and twice
  /// as many each time that its steps double.
  int table_steps = 0;
  int grid_turns = 1;  ///< On a GPU, large levels may be updated only once in this many steps.

  float first_step_scale = 8;  ///< Steps along rays start this much longer...
  int coarse_steps = 256;      ///< ...and shrink over this many training steps.
  /// A second such factor, which fades so slowly that renders follow it too.
  float early_step_scale = 1;
  int early_steps = 8000;

  int occupancy_interval = 16;  ///< Steps between refreshes, at first.
  float occupancy_gain = 16;    ///< Densities first count this many times over...
  int occupancy_steps = 512;    ///< ...and at face value after this many steps.
  int growth_steps = 0;         ///< Unless 0, cells that are empty at this step stay empty.
  /// Unless 0, the MLPs stop learning around this step, the priors and the steps along rays stay
  /// as they are then, and the running average covers all later steps.
  int settle_steps = 0;

  float compact_bits = 3;  ///< What a compact snapshot spends on a grid value, on average.
};

struct Config {
  GridConfig grid;
  MlpConfig density{64, 1};
  MlpConfig color{64, 2};
  int extra_inputs = 0;  ///< Values that follow the harmonics into the colour network.
  LossType loss = LossType::kL2;
  OptimizerConfig optimizer;
  MarchingConfig marching;
  TrainingConfig training;

  /// Whether one model's arrays fit both configs.
  bool same_shape(const Config& other) const {
    return grid == other.grid && density == other.density && color == other.color &&
           extra_inputs == other.extra_inputs &&
           marching.occupancy_resolution == other.marching.occupancy_resolution;
  }
};

}  // namespace hashlight
