#pragma once

#include <span>
#include <vector>

#include "path_tracer/model/sampling.h"

namespace hashlight::tracing {

/// A distribution in proportion to weights that are not negative; a uniform one if all are 0.
struct AliasTable {
  std::vector<AliasEntry> entries;
  std::vector<float> chances;
  double total = 0;  ///< Of the weights.

  explicit AliasTable(std::span<const float> weights);
};

}  // namespace hashlight::tracing
