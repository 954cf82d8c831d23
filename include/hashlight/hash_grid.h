// The multiresolution hash encoding of Müller et al., "Instant Neural Graphics Primitives" (2022).
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "hashlight/stream.h"
#include "hashlight/vec.h"

namespace hashlight {

/// The names are those of a config's `encoding` block.
struct HashGridOptions {
  int n_levels = 16;             ///< Up to 32.
  int n_features_per_level = 2;  ///< 1, 2, 4 or 8.
  int log2_hashmap_size = 19;
  int base_resolution = 16;
  float per_level_scale = 1.5F;
  bool dense = false;  ///< Gives every vertex its own entry, however large the level.

  bool operator==(const HashGridOptions&) const = default;
};

struct HashGridLevel {
  std::size_t offset = 0;   ///< The level's first entry, counted from the grid's.
  std::size_t entries = 0;  ///< Each has `n_features_per_level` parameters.
  int resolution = 0;       ///< Vertices along an axis.
  float scale = 0;          ///< The point p lies at p·scale + ½ among the vertices.
  bool hashed = false;
};

/// Where `HashGrid::backward` writes. It skips a gradient whose array is empty.
struct HashGridGradients {
  std::span<float> params;
  std::span<Vec3> points;
};

class Processors;

/// A function from parameters and points of the unit cube to features. The caller keeps the
/// parameters, in one array that is ordered by level, entry and feature, as in a snapshot. Any
/// thread may use a grid, and copies are cheap.
///
/// An array of the wrong size is an `Error`. So is a point outside the cube on the host. Work on a
/// GPU is not waited for, so there such a point gets NaN as its features and its gradient.
class HashGrid {
 public:
  /// Throws `Error` if an option is out of range, or there would be over 2^30 parameters.
  explicit HashGrid(const HashGridOptions& options = {});

  const HashGridOptions& options() const { return options_; }
  std::size_t n_params() const;
  /// The features of a point: those of each level in turn.
  int n_outputs() const;
  std::vector<HashGridLevel> levels() const;
  /// The part of `params` that is one level's table, as [entries × n_features_per_level].
  std::span<float> table(std::span<float> params, int level) const;
  /// Random values within ±0.0001.
  std::vector<float> initial_params(std::uint32_t seed) const;

  /// Writes `features`, which is [points × n_outputs].
  void forward(std::span<const float> params, std::span<const Vec3> points,
               std::span<float> features, Stream stream = {}) const;
  /// From the gradient of a loss with respect to the features, to those in `gradients`.
  void backward(std::span<const float> params, std::span<const Vec3> points,
                std::span<const float> d_features, const HashGridGradients& gradients,
                Stream stream = {}) const;

 private:
  HashGridOptions options_;
  std::shared_ptr<Processors> processors_;
};

}  // namespace hashlight
