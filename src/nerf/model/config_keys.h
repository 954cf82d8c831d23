// The config keys that stand for one field each. A line here is all that reading, checking, writing
// and overriding a key need.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>

#include "core/json_node.h"
#include "nerf/model/config.h"
#include "nerf/model/layout.h"

namespace hashlight {

template <typename Block>
struct ConfigKey {
  std::string_view name;
  std::variant<bool Block::*, int Block::*, std::int64_t Block::*, float Block::*,
               std::optional<float> Block::*>
      member;
  Range range = {};
};

constexpr Range powers_of_two(double min, double max) { return {min, max, true}; }

inline constexpr ConfigKey<GridConfig> kGridKeys[] = {
    {"n_levels", &GridConfig::levels, {1, kMaxGridLevels}},
    {"n_features_per_level", &GridConfig::features, powers_of_two(2, 4)},
    {"log2_hashmap_size", &GridConfig::log2_table_size, {3, 28}},
    {"base_resolution", &GridConfig::base_resolution, {1, 1 << 21}},
    {"finest_resolution", &GridConfig::finest_resolution, {1, 1 << 21}},
    {"cells_per_pixel", &GridConfig::cells_per_pixel, {0, 100}},
    {"per_level_scale", &GridConfig::per_level_scale, {1, 1e7}},
    {"contraction", &GridConfig::contraction, {0, 128}},
};

inline constexpr ConfigKey<MlpConfig> kMlpKeys[] = {
    {"n_neurons", &MlpConfig::width, powers_of_two(32, 128)},
    {"n_hidden_layers", &MlpConfig::hidden_layers, {1, kMaxHiddenLayers}},
};

inline constexpr ConfigKey<Config> kExtraInputKeys[] = {
    {"n_extra_inputs", &Config::extra_inputs, {0, kMaxExtraInputs}},
};

inline constexpr ConfigKey<OptimizerConfig> kEmaKeys[] = {
    {"decay", &OptimizerConfig::average_decay, {0, 0.999999}},
};

inline constexpr ConfigKey<StepDecay> kStepDecayKeys[] = {
    {"decay_start", &StepDecay::start, {0, 1e15}},
    {"decay_interval", &StepDecay::interval, {1, 1e15}},
    {"decay_end", &StepDecay::end, {0, 1e15}},
    {"decay_base", &StepDecay::base, {0, 1}},
};

inline constexpr ConfigKey<OptimizerConfig> kAdamKeys[] = {
    {"learning_rate", &OptimizerConfig::learning_rate, {0, 10}},
    {"beta1", &OptimizerConfig::beta1, {0, 0.999999}},
    {"beta2", &OptimizerConfig::beta2, {0, 0.999999}},
    {"epsilon", &OptimizerConfig::epsilon, {1e-30, 1e3}},
    {"l2_reg", &OptimizerConfig::l2, {0, 1e3}},
};

inline constexpr ConfigKey<MarchingConfig> kMarchingKeys[] = {
    {"step_scale", &MarchingConfig::step_scale, {0.25, 64}},
    {"occupancy_resolution", &MarchingConfig::occupancy_resolution, powers_of_two(32, 256)},
    {"occupancy_threshold", &MarchingConfig::occupancy_threshold, {0, 100}},
    {"min_transmittance", &MarchingConfig::min_transmittance, {0, 0.5}},
    {"sky", &MarchingConfig::sky},
};

inline constexpr ConfigKey<TrainingConfig> kTrainingKeys[] = {
    {"batch_size", &TrainingConfig::batch_size, {256, 1 << 22}},
    {"first_batch_size", &TrainingConfig::first_batch_size, {0, 1 << 22}},
    {"batch_steps", &TrainingConfig::batch_steps, {1, 1e9}},
    {"selection", &TrainingConfig::selection, {0, 100}},
    {"random_background", &TrainingConfig::random_background},
    {"distortion", &TrainingConfig::distortion, {0, 1e3}},
    {"near_distance", &TrainingConfig::near_distance, {0, 2}},
    {"clear_share", &TrainingConfig::clear_share, {0, 1}},
    {"depth_weight", &TrainingConfig::depth_weight, {0, 1e3}},
    {"stereo_photos", &TrainingConfig::stereo_photos, {0, 4096}},
    {"stereo_depth", &TrainingConfig::stereo_depth, {0, 1e3}},
    {"free_space", &TrainingConfig::free_space, {0, 1e3}},
    {"stereo_steps", &TrainingConfig::stereo_steps, {1, 1e9}},
    {"distractor_error", &TrainingConfig::distractor_error, {0, 1e3}},
    {"distractor_from", &TrainingConfig::distractor_from, {0, 1e9}},
    {"surface_from", &TrainingConfig::surface_from, {0, 1e9}},
    {"surface_until", &TrainingConfig::surface_until, {0, 1e9}},
    {"refine_poses", &TrainingConfig::refine_poses},
    {"refine_lens", &TrainingConfig::refine_lens},
    {"refine_exposure", &TrainingConfig::refine_exposure},
    {"refine_appearance", &TrainingConfig::refine_appearance},
    {"pose_trial_steps", &TrainingConfig::pose_trial_steps, {0, 1e9}},
    {"pose_trial_angle", &TrainingConfig::pose_trial_angle, {0, 1}},
    {"refine_from", &TrainingConfig::refine_from, {0, 1e9}},
    {"refine_interval", &TrainingConfig::refine_interval, {1, 1e6}},
    {"refine_rate", &TrainingConfig::refine_rate, {0, 100}},
    {"warmup_steps", &TrainingConfig::warmup_steps, {0, 1e6}},
    {"cooldown", &TrainingConfig::cooldown, {0, 1}},
    {"final_rate", &TrainingConfig::final_rate, {0, 1}},
    {"open_steps", &TrainingConfig::open_steps, {1, 1e9}},
    {"open_average", &TrainingConfig::open_average, {0.001, 1}},
    {"mlp_rate", &TrainingConfig::mlp_rate, {0, 100}},
    {"grid_decay", &TrainingConfig::grid_decay, {0, 10}},
    {"table_steps", &TrainingConfig::table_steps, {0, 1e9}},
    {"grid_turns", &TrainingConfig::grid_turns, {1, 4}},
    {"first_step_scale", &TrainingConfig::first_step_scale, {1, 64}},
    {"coarse_steps", &TrainingConfig::coarse_steps, {0, 1e6}},
    {"early_step_scale", &TrainingConfig::early_step_scale, {1, 16}},
    {"early_steps", &TrainingConfig::early_steps, {0, 1e9}},
    {"occupancy_interval", &TrainingConfig::occupancy_interval, {1, 1e6}},
    {"occupancy_gain", &TrainingConfig::occupancy_gain, {1, 1e3}},
    {"settle_steps", &TrainingConfig::settle_steps, {0, 1e9}},
    {"growth_steps", &TrainingConfig::growth_steps, {0, 1e9}},
    {"occupancy_steps", &TrainingConfig::occupancy_steps, {1, 1e6}},
    {"compact_bits", &TrainingConfig::compact_bits, {0.25, 8}},
};

}  // namespace hashlight
