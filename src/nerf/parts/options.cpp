#include "nerf/parts/options.h"

#include <algorithm>
#include <bit>
#include <string_view>

#include "core/fail.h"
#include "nerf/model/config_keys.h"

namespace hashlight {
namespace {

void check_option(std::string_view name, double value, Range range) {
  const auto [min, max, powers] = range;
  if (!(value >= min && value <= max) ||
      (powers && !std::has_single_bit(static_cast<unsigned>(value)))) {
    fail("{} is {}, but must be {}from {} to {}", name, value, powers ? "a power of two " : "", min,
         max);
  }
}

/// What a config allows for a key.
Range range_of(const auto& keys, std::string_view name) {
  return std::ranges::find(keys, name, [](const auto& key) { return key.name; })->range;
}

MlpConfig mlp_of(std::string_view name, int neurons, int hidden_layers) {
  check_option(fmt::format("{}_neurons", name), neurons, range_of(kMlpKeys, "n_neurons"));
  check_option(fmt::format("{}_hidden_layers", name), hidden_layers,
               range_of(kMlpKeys, "n_hidden_layers"));
  return {neurons, hidden_layers};
}

void check_grid_option(std::string_view name, double value) {
  check_option(name, value, range_of(kGridKeys, name));
}

}  // namespace

Config config_of(const HashGridOptions& options) {
  check_grid_option("n_levels", options.n_levels);
  check_option("n_features_per_level", options.n_features_per_level, powers_of_two(1, 8));
  check_grid_option("log2_hashmap_size", options.log2_hashmap_size);
  check_grid_option("base_resolution", options.base_resolution);
  check_grid_option("per_level_scale", options.per_level_scale);
  return {.grid = {.dense = options.dense,
                   .levels = options.n_levels,
                   .features = options.n_features_per_level,
                   .log2_table_size = options.log2_hashmap_size,
                   .base_resolution = options.base_resolution,
                   .per_level_scale = options.per_level_scale}};
}

Config config_of(const NerfNetworkOptions& options) {
  check_grid_option("n_features_per_level", options.grid.n_features_per_level);
  Config config = config_of(options.grid);
  check_option("n_levels * n_features_per_level", config.grid.levels * config.grid.features,
               {1, kMaxGridFeatures});
  check_option("n_extra_inputs", options.n_extra_inputs, kExtraInputKeys[0].range);
  config.density = mlp_of("density", options.density_neurons, options.density_hidden_layers);
  config.color = mlp_of("color", options.color_neurons, options.color_hidden_layers);
  config.extra_inputs = options.n_extra_inputs;
  return config;
}

NerfNetworkOptions options_of(const Config& config, const NetworkLayout& layout) {
  const GridConfig& grid = config.grid;
  return {{grid.levels, grid.features, grid.log2_table_size, grid.base_resolution,
           layout.per_level_scale, grid.dense},
          config.density.width,
          config.density.hidden_layers,
          config.color.width,
          config.color.hidden_layers,
          config.extra_inputs};
}

}  // namespace hashlight
