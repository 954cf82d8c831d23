#include "hashlight/hash_grid.h"

#include "core/fail.h"
#include "nerf/parts/options.h"
#include "nerf/parts/passes.h"

namespace hashlight {

HashGrid::HashGrid(const HashGridOptions& options)
    : options_(options), processors_(std::make_shared<Processors>(config_of(options))) {}

std::size_t HashGrid::n_params() const { return processors_->layout().grid_size(); }
int HashGrid::n_outputs() const { return processors_->layout().grid_features(); }

std::vector<HashGridLevel> HashGrid::levels() const {
  std::vector<HashGridLevel> levels;
  for (const GridLevel& level : processors_->layout().levels) {
    levels.push_back({level.offset, level.size, static_cast<int>(grid_resolution(level.scale)),
                      level.scale, level.hashed});
  }
  return levels;
}

std::span<float> HashGrid::table(std::span<float> params, int level) const {
  check_array_size("params", params.size(), n_params());
  if (level < 0 || level >= options_.n_levels) {
    fail("there is no level {}; the grid has {}", level, options_.n_levels);
  }
  const GridLevel& place = processors_->layout().levels[level];
  const std::size_t features = options_.n_features_per_level;
  return params.subspan(place.offset * features, place.size * features);
}

std::vector<float> HashGrid::initial_params(std::uint32_t seed) const {
  std::vector<float> params = initial_weights(processors_->layout(), seed);
  params.erase(params.begin(), params.end() - static_cast<std::ptrdiff_t>(n_params()));
  return params;
}

void HashGrid::forward(std::span<const float> params, std::span<const Vec3> points,
                       std::span<float> features, Stream stream) const {
  check_array_size("params", params.size(), n_params());
  check_array_size("features", features.size(), points.size() * n_outputs());
  processors_->passes_for(points, stream).encode({params.data(), points, stream}, features.data());
}

void HashGrid::backward(std::span<const float> params, std::span<const Vec3> points,
                        std::span<const float> d_features, const HashGridGradients& gradients,
                        Stream stream) const {
  check_array_size("params", params.size(), n_params());
  check_array_size("d_features", d_features.size(), points.size() * n_outputs());
  check_gradient_size("params", gradients.params.size(), n_params());
  check_gradient_size("points", 3 * gradients.points.size(), 3 * points.size());
  processors_->passes_for(points, stream)
      .encode_backward({params.data(), points, stream}, d_features.data(), gradients);
}

}  // namespace hashlight
